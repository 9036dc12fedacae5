"""Names the faults that are the machine's and not the program's, for commands, tasks and pages."""

import errno
import shutil
import sqlite3
import sys
from collections.abc import Iterator
from pathlib import Path

from django.conf import settings
from django.db import Error, InterfaceError, OperationalError, connection
from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.views import defaults

NEARLY_FULL_BYTES = 500_000_000
FULL_DISK = "The disk is full. What was stored before is safe. Free some space and try again."
_NO_ROOM = {errno.ENOSPC, errno.EDQUOT, errno.EFBIG}
_POSTGRESQL_DISK_FULL = "53100"
_SQLITE_NO_ROOM = {sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR_SHMSIZE}
_SQLITE_DAMAGED = {sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB}


def free_bytes() -> int:
    """Beside the data folder, or the SQLite database if there is less there."""
    folders = [settings.DATA_DIR]
    if connection.vendor == "sqlite":
        folders.append(Path(connection.settings_dict["NAME"]).parent)
    return min(shutil.disk_usage(folder).free for folder in folders if folder.is_dir())


def disk_warning() -> str:
    free = free_bytes()
    return f"The disk is nearly full: {free // 10**6} MB left." if free < NEARLY_FULL_BYTES else ""


def is_full_disk(error: BaseException | None) -> bool:
    return any(
        getattr(cause, "errno", None) in _NO_ROOM
        or getattr(cause, "sqlstate", None) == _POSTGRESQL_DISK_FULL
        or _sqlite_code(cause) in _SQLITE_NO_ROOM
        for cause in _causes(error)
    )


def is_damaged_database(error: BaseException) -> bool:
    return any(_sqlite_code(cause) & 0xFF in _SQLITE_DAMAGED for cause in _causes(error))


def describe(error: BaseException) -> str:
    """One line for the operator, or nothing if the fault may be the program's."""
    if is_full_disk(error):
        return FULL_DISK
    if is_damaged_database(error):
        return f"The database is damaged ({error}). `newsbrowser restore FILE` puts a backup back."
    if any(_sqlite_code(cause) == sqlite3.SQLITE_IOERR_WRITE for cause in _causes(error)):
        return "The database can't be written: the disk or a quota is full, or the disk is failing."
    if isinstance(error, OperationalError | InterfaceError):
        return f"Error in the database: {' '.join(str(error).split())}"
    return ""


def server_error(request: HttpRequest) -> HttpResponse:
    """Django's `handler500`, which also hears of errors in middleware."""
    error = sys.exception()
    is_full = is_full_disk(error)
    if is_full or (isinstance(error, Error) and describe(error)):
        page = render_to_string("status/fault.html", {"is_full": is_full})
        return HttpResponse(page, status=507 if is_full else 503)
    return defaults.server_error(request)


def _sqlite_code(error: BaseException) -> int:
    return getattr(error, "sqlite_errorcode", 0)


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    while error:
        yield error
        error = error.__cause__ or error.__context__
