from django.db import connection


def tables_with(word):
    """The tables that hold the word anywhere."""
    found = set()
    with connection.cursor() as cursor:
        for table in connection.introspection.table_names():
            cursor.execute(f"SELECT * FROM {connection.ops.quote_name(table)}")
            if word.lower() in str(cursor.fetchall()).lower():
                found.add(table)
    return found
