"""Drives the product as its users do: `manage.py` on a data folder."""

import json
import os
import shutil
import sqlite3
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from functools import cache
from hashlib import blake2b
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from benchmarks.harness.sets import DataSet, Row

ROOT = Path(__file__).parents[2]
# What an analysed data folder depends on.
_ANALYSIS = ("crawl", "dedup", "stories/analysis", "stories/models")
_ANALYSIS_SUFFIXES = (".py", ".json", ".npz")


class Result(NamedTuple):
    """Each article's event and storyline, by the article's id."""

    events: dict[str, int]
    storylines: dict[str, int]

    def by(self, column: str) -> dict[str, int]:
        return {"event": self.events, "storyline": self.storylines}[column]


@dataclass(frozen=True)
class Installation:
    folder: Path
    environment: dict[str, str] = field(default_factory=dict)

    def start(
        self, *arguments: str | Path, module: str = "manage", **options: Any
    ) -> subprocess.Popen[str]:
        return subprocess.Popen(
            [sys.executable, "-m", module, *arguments],
            cwd=ROOT,
            env=os.environ | self.environment | {"NEWSBROWSER_DATA_DIR": str(self.folder)},
            encoding="utf-8",
            **{"stdout": subprocess.PIPE, **options},
        )

    def manage(self, *arguments: str | Path) -> str:
        return output_of(self.start(*arguments))

    def write(self, rows: Sequence[Row], name: str = "articles") -> Path:
        """A file to import."""
        path = self.folder / f"{name}.jsonl"
        path.write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")
        return path

    def load(self, file: Path) -> None:
        self.manage("import_articles", file)
        self.manage("analyse")

    def load_in_steps(self, batches: Sequence[Sequence[Row]]) -> None:
        files = [self.write(rows, str(number)) for number, rows in enumerate(batches)]
        output_of(self.start(*files, module="benchmarks.harness.feeding"))

    def result(self) -> Result:
        # Not splitlines(), which also cuts at separators that JSON leaves in its strings.
        rows = [json.loads(line) for line in self.manage("export_articles").split("\n") if line]
        return Result(*({row["id"]: row[key] for row in rows} for key in ("event", "storyline")))

    def query(self, sql: str) -> list[Any]:
        """For what no command prints."""
        address = (self.folder / "newsbrowser.sqlite3").as_uri()
        with closing(sqlite3.connect(f"{address}?mode=ro", uri=True)) as connection:
            return connection.execute(sql).fetchall()


def output_of(process: subprocess.Popen[str]) -> str:
    output, _ = process.communicate()
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, process.args, output)
    return output


def use_default_settings() -> None:
    """Also keeps the benchmarks out of a real database that the environment may name."""
    for name in os.environ.keys() - {"NEWSBROWSER_MODELS_DIR"}:
        if name.startswith("NEWSBROWSER_"):
            del os.environ[name]


@contextmanager
def new_installation(
    parent: Path | None = None, *, like: Installation | None = None
) -> Iterator[Installation]:
    """Empty, or a copy of one that is not running."""
    with TemporaryDirectory(dir=parent) as scratch:
        folder = Path(scratch).resolve() / "data"
        folder.mkdir()
        if like:
            shutil.copytree(like.folder, folder, dirs_exist_ok=True)
        yield Installation(folder)


@contextmanager
def analysed(data_set: DataSet, keep: Path | None) -> Iterator[Installation]:
    """The whole set, imported at once. A kept folder serves until code or weights change."""
    if keep is None:
        with new_installation() as installation:
            installation.load(data_set.file)
            yield installation
        return
    kept = keep.resolve() / f"{data_set.name}-{_fingerprint()}"
    if not kept.exists():
        keep.mkdir(parents=True, exist_ok=True)
        with new_installation(keep) as installation:
            installation.load(data_set.file)
            installation.folder.rename(kept)
    yield Installation(kept)


@cache
def _fingerprint() -> str:
    digest = blake2b(digest_size=4)
    for path in sorted(path for part in _ANALYSIS for path in (ROOT / part).rglob("*")):
        if path.suffix in _ANALYSIS_SUFFIXES:
            digest.update(path.read_bytes())
    return digest.hexdigest()
