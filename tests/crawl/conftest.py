import json
from io import StringIO
from types import SimpleNamespace

import pytest
from django.core.management import CommandError, call_command


@pytest.fixture
def run_import(db, tmp_path):
    """Imports rows, each a record, a line or raw bytes, through the command."""

    def run(*rows, name="news.jsonl", options=()):
        path = tmp_path / name
        if rows:
            path.write_bytes(b"\n".join(map(_encode, rows)))
        out, err = StringIO(), StringIO()
        try:
            call_command("import_articles", path, *options, stdout=out, stderr=err)
            ok = True
        except CommandError:
            ok = False
        return SimpleNamespace(ok=ok, out=out.getvalue(), err=err.getvalue())

    return run


def _encode(row):
    if isinstance(row, bytes):
        return row
    return (row if isinstance(row, str) else json.dumps(row)).encode()
