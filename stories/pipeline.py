"""The one path from stored articles to the site, for the command and the workers alike."""

from stories import analysis
from stories.analysis.corrections.applying import apply_waiting
from stories.search import index


def catch_up(run: analysis.Run) -> bool:
    """Analyses and indexes whatever is pending. False if it stopped at the run's deadline."""
    with analysis.lock():
        if not analysis.run(run):
            return False
        run.workers.close()
        run.begin("search index", index.pending())

        def advance(articles: int) -> None:
            run.advance(articles)
            apply_waiting()

        return index.update(advance, run.deadline)


def start_over() -> None:
    with analysis.lock():
        analysis.reset()
        index.clear()
