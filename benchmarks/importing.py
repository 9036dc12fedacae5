"""Times `import_articles` on each tabular format at two sizes, with its peak memory.

python -m benchmarks.importing DATA_FOLDER [SET] [--rows SMALL LARGE]

The set's articles repeat under new ids and addresses. The time includes the command's start.
"""

import csv
import json
import time
from collections.abc import Callable, Iterator
from datetime import datetime
from itertools import cycle, islice
from pathlib import Path

from xlsxwriter import Workbook

from benchmarks.harness.installation import new_installation, output_of
from benchmarks.harness.options import Options
from benchmarks.harness.sets import Row
from benchmarks.harness.tables import Cell, print_table
from benchmarks.harness.usage import Usage

FIELDS = ("id", "source", "url", "title", "body", "published", "lang", "category")

Writer = Callable[[Path, Iterator[Row]], None]


def write_jsonl(path: Path, rows: Iterator[Row]) -> None:
    with path.open("w", encoding="utf-8") as file:
        file.writelines(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)


def write_json(path: Path, rows: Iterator[Row]) -> None:
    path.write_text(json.dumps(list(rows), ensure_ascii=False, indent=1), "utf-8")


def write_csv(path: Path, rows: Iterator[Row]) -> None:
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.DictWriter(file, FIELDS, delimiter=";")
        writer.writeheader()
        writer.writerows(rows)


def write_xlsx(path: Path, rows: Iterator[Row]) -> None:
    """With shared strings and date cells, as Excel saves it."""
    with Workbook(
        path,
        {
            "strings_to_urls": False,
            "strings_to_formulas": False,
            "default_date_format": "dd/mm/yyyy hh:mm",
        },
    ) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, FIELDS)
        for number, row in enumerate(rows, 1):
            clock = datetime.fromisoformat(row["published"]).replace(tzinfo=None)
            sheet.write_row(number, 0, (row | {"published": clock}).values())


WRITERS: dict[str, Writer] = {
    "jsonl": write_jsonl,
    "json": write_json,
    "csv": write_csv,
    "xlsx": write_xlsx,
}


def repeated(articles: list[Row], count: int) -> Iterator[Row]:
    for number, article in enumerate(islice(cycle(articles), count)):
        row = {name: article.get(name) or "" for name in FIELDS}
        url = row["url"].replace("://", f"://r{number // len(articles)}.", 1)
        yield row | {"id": f"{row['id']}-{number}", "url": url}


def measure(suffix: str, articles: list[Row], count: int) -> list[Cell]:
    with new_installation() as installation:
        file = installation.folder / f"articles.{suffix}"
        WRITERS[suffix](file, repeated(articles, count))
        installation.manage("undo_import")  # Only lists, and so makes the database.
        usage, start = Usage(), time.perf_counter()
        process = installation.start("import_articles", file)
        while process.poll() is None:
            usage.sample()
            time.sleep(0.05)
        seconds = time.perf_counter() - start
        output_of(process)
        [(stored,)] = installation.query("SELECT COUNT(*) FROM crawl_article")
    rates = round(stored / seconds), round(stored / usage.core_seconds)
    return [suffix, stored, f"{seconds:.1f}", *rates, usage.peak_bytes // 1_000_000]


def main() -> None:
    options = Options(__doc__, split=False)
    options.add_argument("--rows", nargs="+", type=int, default=[50_000, 200_000])
    arguments = options.read(["pt-stream"])
    for data_set in arguments.sets:
        articles = data_set.rows
        print_table(
            f"Importing {data_set.name}",
            ("Format", "Rows", "Seconds", "Rows a second", "Rows a CPU second", "Peak MB"),
            (measure(suffix, articles, count) for suffix in WRITERS for count in arguments.rows),
        )


if __name__ == "__main__":
    main()
