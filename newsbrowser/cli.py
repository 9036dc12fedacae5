import os
import sys

import django
from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line, get_commands
from django.db import OperationalError

from newsbrowser.database import ensure_migrated

_APPS_WITH_DATABASE_COMMANDS = {
    "newsbrowser",
    "stories",
    "crawl",
    "django_q",
    "django.contrib.auth",
}
_COMMANDS_WITHOUT_DATABASE = {"fetch_models"}
_INTERRUPTED = 130


def main() -> None:
    # Not setdefault: the variable may be left over from another Django project.
    os.environ["DJANGO_SETTINGS_MODULE"] = "newsbrowser.settings"
    # The data folder may be one that others can list, so every file in it is private by itself.
    os.umask(0o077)
    try:
        django.setup()
        if _needs_database(sys.argv[1:]):
            ensure_migrated()
        execute_from_command_line()
    except (ImproperlyConfigured, OperationalError) as error:
        if "--traceback" in sys.argv:
            raise
        subject = "database" if isinstance(error, OperationalError) else "settings"
        sys.exit(f"Error in the {subject}: {error}")
    except KeyboardInterrupt:
        sys.exit(_INTERRUPTED)


def _needs_database(arguments: list[str]) -> bool:
    if not arguments or {"-h", "--help"} & set(arguments):
        return False
    command = arguments[0]
    return (
        get_commands().get(command) in _APPS_WITH_DATABASE_COMMANDS
        and command not in _COMMANDS_WITHOUT_DATABASE
    )
