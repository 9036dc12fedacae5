"""What django-q2's workers run."""

from stories.analysis.rewording import follow_edits
from stories.apps import queue_analysis
from stories.desk.slices import work_a_slice
from stories.models import VocabularyEdit


def apply_edits() -> None:
    if VocabularyEdit.objects.exists():
        work_a_slice(follow_edits, then=apply_edits)
        # It sums up the storylines of the changed events.
        queue_analysis()
