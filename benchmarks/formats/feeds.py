"""Real feeds: by their expected values, or by a count of their items and dates."""

import json
import re
from collections.abc import Iterator
from datetime import datetime
from email.utils import parsedate_to_datetime
from pathlib import Path

from benchmarks.formats.checks import Check, difference
from benchmarks.formats.plain import letters, squeezed
from crawl.feeds.parsing import Document, parse, read_listing
from crawl.feeds.problems import FeedError

_SUFFIXES = (".rss", ".atom", ".xml", ".rdf", ".json")
# One file's expected values have U+FFFD for every accented letter and no-break space.
_LOST = "\ufffd".encode().decode("latin-1")
_ITEM = re.compile(rb"<(item|entry)[\s>].*?</\1>", re.DOTALL)
_DATE = re.compile(rb"<(pubDate|published|updated|dc:date)>\s*(<!|[^<\s])")


def checks(folder: Path) -> Iterator[Check]:
    for file in sorted((folder / "portuguese/rss").glob("*.rss")):
        yield Check("Portuguese feeds, by value", file, _against_expected(file))
    for file in sorted([*(folder / "real-feeds").iterdir(), *folder.glob("feedparser/json/*")]):
        if file.suffix in _SUFFIXES:
            try:
                exception = _against_count(file, parse(file.read_bytes()))
            except FeedError as error:
                exception = f"refused as {error.reason}"
            yield Check("Real feeds, by count", file, exception)


def _against_expected(file: Path) -> str:
    saved = file.with_suffix(".expected.json").read_text("latin-1").replace(_LOST, "?")
    expected = json.loads(saved)["feed"]["items"]
    body = file.read_bytes()
    drafts = parse(body).drafts
    faults = [difference("the count", len(drafts), len(expected))]
    for draft, entry, item in zip(drafts, read_listing(body).entries, expected, strict=False):
        # The files give no date where the month is in Portuguese, so this reading does.
        stated = item["pubDate"].partition(", ")[2].replace("Set", "Sep")
        moment = item.get("isoDate") or parsedate_to_datetime(stated).isoformat()
        faults += [
            _text_difference(draft.title, item["title"]),
            _text_difference(draft.body, item.get("content", "")),
            difference("a link", entry.link, item["link"]),
            difference("a date", draft.published, datetime.fromisoformat(moment)),
        ]
    # The first fault of each kind.
    return "; ".join({fault[:6]: fault for fault in reversed(faults) if fault}.values())


def _text_difference(text: str, markup: str) -> str:
    found, expected = squeezed(text), letters(markup)
    is_alike = re.fullmatch(re.escape(expected).replace(r"\?", r"[?\x80-\xff]{0,2}"), found)
    return "" if is_alike else difference("a text", found, expected)


def _against_count(file: Path, document: Document) -> str:
    if file.suffix == ".json":
        items = json.loads(file.read_bytes())["items"]
        count = len(items)
        dated = sum(bool(item.get("date_published") or item.get("date_modified")) for item in items)
    else:
        found = [item[0] for item in _ITEM.finditer(file.read_bytes())]
        count, dated = len(found), sum(bool(_DATE.search(item)) for item in found)
    drafts = document.drafts
    return (
        difference("the number of articles", len(drafts), count)
        or difference("the number of dates", sum(bool(each.published) for each in drafts), dated)
        or difference("the number told apart", len({each.identity() for each in drafts}), count)
    )
