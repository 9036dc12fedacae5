from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from stories.pages.responses import moved
from stories.reading import events, redirects


@require_safe
def page(request: HttpRequest, pk: int) -> HttpResponse:
    event = events.with_leads().filter(pk=pk).first()
    if event is None:
        return moved("event", redirects.event(pk))
    texts = events.texts(event)
    context = {
        "event": event,
        "texts": texts,
        "earliest": events.earliest(texts),
        "before": events.before(event),
        "after": events.after(event),
    }
    return render(request, "stories/event.html", context)
