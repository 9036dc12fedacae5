from django.db import connection

from stories.search.storage import Engine


def engine() -> Engine:
    """Several machines can share a database, but not Whoosh's files."""
    if connection.vendor == "postgresql":
        from stories.search.postgres import PostgresEngine

        return PostgresEngine()
    from stories.search.files.engine import WhooshEngine

    return WhooshEngine()
