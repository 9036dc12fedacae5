"""Reads labelled sets. A set is a folder with `articles.jsonl.gz` and label files."""

import gzip
import json
from collections.abc import Container, Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from hashlib import blake2b
from pathlib import Path
from typing import NamedTuple

from dedup.learning.labels import read_labels
from dedup.terms.extraction import extract
from dedup.terms.record import Report, Text

ARTICLES = "articles.jsonl.gz"
MODEL_LABELLED = Path(__file__).parent / "labels"
_BATCH = 2000


class CorpusError(Exception):
    pass


class Article(NamedTuple):
    id: str
    published: datetime
    has_time: bool
    text: Text


@dataclass
class Corpus:
    folder: Path
    articles: list[Article]
    _reports: dict[str, Report] = field(default_factory=dict)

    @classmethod
    def load(cls, folder: Path) -> "Corpus":
        articles: list[Article] = []
        with gzip.open(folder / ARTICLES, "rt", encoding="utf-8") as lines:
            try:
                articles.extend(map(_article, lines))
            except (ValueError, KeyError, TypeError, AttributeError, EOFError) as error:
                raise CorpusError(
                    f"{folder / ARTICLES}, line {len(articles) + 1}: {error!r}. Each line must be "
                    "an article with an id and a date, as `export_articles` writes it."
                ) from error
        return cls(folder, articles)

    def training_labels(self, column: str) -> Iterator[tuple[str, dict[str, str]]]:
        """The set's own `train` files, then the model-labelled ones that ship with the code."""
        shipped = MODEL_LABELLED / self.folder.name
        for path in [*sorted(self.folder.glob("*train*.csv")), *sorted(shipped.glob("*.csv"))]:
            labels = read_labels(path)
            if labels.groups.keys().isdisjoint(article.id for article in self.articles):
                raise CorpusError(f"{path} labels none of the articles in {self.folder}.")
            if labels.column == column:
                yield f"{self.folder.name}/{path.stem}", labels.groups

    def around(self, ids: Container[str], before: timedelta, after: timedelta) -> list[Article]:
        times = [article.published for article in self.articles if article.id in ids]
        start, end = min(times) - before, max(times) + after
        return [article for article in self.articles if start <= article.published <= end]

    def reports(self, chosen: list[Article]) -> list[Report]:
        unread = [article for article in chosen if article.id not in self._reports]
        self._reports.update((article_id(report), report) for report in as_reports(unread))
        return in_order([self._reports[article.id] for article in chosen])


def corpora(data: Path) -> list[Corpus]:
    found = [Corpus.load(path.parent) for path in sorted(data.glob(f"*/{ARTICLES}"))]
    if not found:
        raise CorpusError(f"No folder in {data} has an {ARTICLES}.")
    return found


def as_reports(articles: list[Article], *, tagged: bool = True) -> list[Report]:
    batches = (articles[start : start + _BATCH] for start in range(0, len(articles), _BATCH))
    return [
        Report(
            # Ids may be numbered by event, and must not settle ties in its favour.
            key=f"{blake2b(article.id.encode(), digest_size=8).hexdigest()} {article.id}",
            source=article.text.source,
            hour=article.published.timestamp() / 3600,
            has_time=article.has_time,
            terms=terms,
        )
        for batch in batches
        for article, terms in zip(
            batch, extract([a.text for a in batch], tagged=tagged), strict=True
        )
    ]


def article_id(report: Report) -> str:
    return report.key.partition(" ")[2]


def in_order(reports: list[Report]) -> list[Report]:
    return sorted(reports, key=lambda report: (report.hour, report.key))


def _article(line: str) -> Article:
    row = {name: value for name, value in json.loads(line).items() if value is not None}
    has_time = "T" in row["published"]
    published = datetime.fromisoformat(row["published"] + ("" if has_time else "T12:00"))
    fields = [row.get(name, "") for name in ("title", "body", "source", "url", "lang")]
    text = Text._make([*fields, (row.get("category", ""), *row.get("tags", ()))])
    return Article(
        str(row["id"]), published.replace(tzinfo=published.tzinfo or UTC), has_time, text
    )
