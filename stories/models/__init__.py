from stories.models.bookkeeping import (
    ArticleTerms,
    Cue,
    Cursor,
    EventTerms,
    FormerPlace,
    PendingDay,
)
from stories.models.categories import Category, SectionCategory
from stories.models.events import DuplicateGroup, EventRedirect, Kind, Membership
from stories.models.storylines import ChainLink, Storyline, StorylineRedirect
from stories.models.topics import Topic

__all__ = [
    "ArticleTerms",
    "Category",
    "ChainLink",
    "Cue",
    "Cursor",
    "DuplicateGroup",
    "EventRedirect",
    "EventTerms",
    "FormerPlace",
    "Kind",
    "Membership",
    "PendingDay",
    "SectionCategory",
    "Storyline",
    "StorylineRedirect",
    "Topic",
]
