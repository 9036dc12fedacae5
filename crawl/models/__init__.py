from crawl.models.articles import Article, DatePrecision, RevisionCounter, Source
from crawl.models.hosts import HostTurn, RobotsFile
from crawl.models.pages import Crawl, Page

__all__ = [
    "Article",
    "Crawl",
    "DatePrecision",
    "HostTurn",
    "Page",
    "RevisionCounter",
    "RobotsFile",
    "Source",
]
