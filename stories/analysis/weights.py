"""The weights that group events here: those shipped, with what this desk has taught them."""

from dedup.events.grouping import EventModel
from dedup.review.adjustment import adjusted_model
from stories.models import Refit


def model_in_use() -> EventModel:
    refit = Refit.objects.in_use()
    return adjusted_model(refit.adjustments if refit else {})
