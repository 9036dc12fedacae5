from crawl.models.articles import (
    Article,
    ArticleVersion,
    DatePrecision,
    RevisionCounter,
    Source,
    SourceAlias,
    Tombstone,
)
from crawl.models.hosts import HostTurn, RobotsFile
from crawl.models.imports import Import, Overwritten
from crawl.models.pages import Crawl, Page

__all__ = [
    "Article",
    "ArticleVersion",
    "Crawl",
    "DatePrecision",
    "HostTurn",
    "Import",
    "Overwritten",
    "Page",
    "RevisionCounter",
    "RobotsFile",
    "Source",
    "SourceAlias",
    "Tombstone",
]
