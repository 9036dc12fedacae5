from crawl.models.articles import Article, DatePrecision, RevisionCounter, Source

__all__ = ["Article", "DatePrecision", "RevisionCounter", "Source"]
