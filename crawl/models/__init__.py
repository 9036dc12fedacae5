from crawl.models.articles import Article, DatePrecision, RevisionCounter, Source
from crawl.models.pages import Crawl, Page

__all__ = ["Article", "Crawl", "DatePrecision", "Page", "RevisionCounter", "Source"]
