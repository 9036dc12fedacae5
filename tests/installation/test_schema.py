import pytest
from django.contrib.auth.models import Permission
from django.contrib.contenttypes.models import ContentType
from django.core.management import call_command

from newsbrowser.backups.archive import opened
from newsbrowser.schema import Schema


def shape(database):
    look = database.introspection
    with database.cursor() as cursor:
        tables = {
            table: (
                sorted(
                    (column.name, column.type_code, column.null_ok)
                    for column in look.get_table_description(cursor, table)
                ),
                sorted(map(str, look.get_constraints(cursor, table).values())),
            )
            for table in look.table_names(cursor)
        }
    permissions = set(Permission.objects.using(database.alias).values_list("codename"))
    ContentType.objects.clear_cache()
    return tables, permissions, Schema(database).applied


@pytest.mark.django_db
def test_a_new_database_is_what_the_migrations_make(tmp_path):
    with opened(tmp_path / "migrated") as migrated:
        call_command("migrate", database=migrated.alias, verbosity=0, skip_checks=True)
        expected = shape(migrated)
    with opened(tmp_path / "created") as created:
        Schema(created).create_current()
        assert shape(created) == expected
