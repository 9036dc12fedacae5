from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock


def ensure_migrated() -> None:
    """Creates or upgrades the database, quietly. Of two callers at once, one waits."""
    # Even the check is locked: two first connections collide when they turn on SQLite's WAL.
    with FileLock(settings.DATA_DIR / "migrate.lock"):
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            call_command("migrate", interactive=False, verbosity=0, skip_checks=True)
