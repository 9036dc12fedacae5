from django_q.models import Schedule
from django_q.tasks import async_task

# Each task, with the minutes between its runs.
REPEATING_TASKS = {
    "crawl.feeds.tasks.poll_due": 1,
    "crawl.feeds.tasks.read_full_texts": 1,
    "stories.tasks.analyse": 1,
    "stories.readers.digests.send_due": 10,
}


def start() -> None:
    for task, minutes in REPEATING_TASKS.items():
        Schedule.objects.update_or_create(
            name=task,
            defaults={"func": task, "schedule_type": Schedule.MINUTES, "minutes": minutes},
        )
        # django-q2 first looks at its schedules half a minute after it starts.
        async_task(task)
