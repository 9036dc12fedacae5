import logging
from collections.abc import Callable, Iterable
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from django.db import transaction

from crawl.dates import DateOrder
from crawl.imports.fields import FIELD_NAMES, MAX_LENGTHS, field_name, read_draft
from crawl.imports.jsonl import Record, read_records
from crawl.imports.report import FileError, Problem, Report, RowError
from crawl.imports.staging import Staging
from crawl.models import Article
from crawl.signals import articles_changed, real_data_arriving
from crawl.storing import store
from crawl.text import plain_line

logger = logging.getLogger(__name__)

# What an export adds. An import has no use for them, and no need to say so.
_EXPORTED_FIELDS = ("event", "storyline", "copy_of")
_MAX_FIELDS_NAMED = 50


def import_file(path: Path, *, sample: bool = False) -> Report:
    return import_files([path], sample=sample)


def import_files(
    paths: Iterable[Path],
    *,
    sample: bool = False,
    default_source: str = "",
    date_order: DateOrder | None = None,
    on_problem: Callable[[Problem], None] = logger.warning,
) -> Report:
    """Stores the good rows of the files, and hands each problem to `on_problem`."""
    report = Report()
    with closing(Staging()) as staging:
        reader = _Reader(staging, report, default_source, date_order, on_problem)
        for path in paths:
            reader.read(path)
        for number, batch in enumerate(staging.batches()):
            if number == 0 and not sample:
                real_data_arriving.send(Article)
            stored = store(batch, sample=sample)
            report.added += stored.added
            report.updated += stored.updated
            report.unchanged += stored.unchanged
    if report.added or report.updated:
        transaction.on_commit(partial(articles_changed.send, Article))
    return report


@dataclass
class _Reader:
    staging: Staging
    report: Report
    default_source: str
    date_order: DateOrder | None
    on_problem: Callable[[Problem], None]
    named_fields: set[str] = field(default_factory=lambda: {*FIELD_NAMES, *_EXPORTED_FIELDS})

    def read(self, path: Path) -> None:
        name = plain_line(str(path))
        # Naming the source after the file keeps two files' ids apart.
        stem = Path(path.name.removesuffix(".gz")).stem
        source = plain_line((self.default_source or stem)[: MAX_LENGTHS["source"]]) or "?"
        number = 0
        try:
            for number, record in read_records(path):
                place = f"{name}, line {number}"
                try:
                    self._stage(place, record, source)
                except RowError as error:
                    self.report.rejected += 1
                    self.on_problem(Problem(place, str(error), is_error=True))
            if not number:
                self._warn(name, "holds no rows")
        except FileError as error:
            self.report.unreadable_files += 1
            self.on_problem(Problem(name, str(error), is_error=True))

    def _stage(self, place: str, record: Record | RowError, source: str) -> None:
        if isinstance(record, RowError):
            raise record
        warn = partial(self._warn, place)
        for name in map(field_name, record):
            if name not in self.named_fields and len(self.named_fields) < _MAX_FIELDS_NAMED:
                self.named_fields.add(name)
                warn(f"field {name[:60]!r} is ignored; the fields are {', '.join(FIELD_NAMES)}")
        draft = read_draft(record, default_source=source, date_order=self.date_order, warn=warn)
        if earlier := self.staging.put(place, draft):
            self.report.repeated += 1
            if earlier.draft != draft:
                shared = "id" if draft.external_id else "address" if draft.url else "text"
                warn(f"replaces {earlier.place}, which has the same {shared}")

    def _warn(self, place: str, reason: str) -> None:
        self.on_problem(Problem(place, reason, is_error=False))
