from stories.models.bookkeeping import ArticleTerms, Cursor, PendingDay
from stories.models.categories import Category
from stories.models.events import DuplicateGroup, EventRedirect, Kind, Membership
from stories.models.storylines import ChainLink, Storyline, StorylineRedirect

__all__ = [
    "ArticleTerms",
    "Category",
    "ChainLink",
    "Cursor",
    "DuplicateGroup",
    "EventRedirect",
    "Kind",
    "Membership",
    "PendingDay",
    "Storyline",
    "StorylineRedirect",
]
