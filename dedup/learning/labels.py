"""Label files: CSV with the columns `id,event` or `id,storyline`."""

import csv
from pathlib import Path
from typing import NamedTuple


class LabelError(ValueError):
    pass


class Labels(NamedTuple):
    # "event" or "storyline".
    column: str
    groups: dict[str, str]


def read_labels(path: Path) -> Labels:
    try:
        with path.open(encoding="utf-8-sig", newline="") as file:
            # Spreadsheets in Portuguese and Spanish save with semicolons.
            header = file.readline()
            delimiter = max(",;\t", key=header.count)
            names = [
                name.strip().lower() for name in next(csv.reader([header], delimiter=delimiter))
            ]
            rows = csv.reader(file, delimiter=delimiter, skipinitialspace=True, strict=True)
            numbered = [(rows.line_num + 1, [cell.strip() for cell in row]) for row in rows]
    except UnicodeDecodeError as error:
        raise LabelError(f"{path} is not UTF-8 text. Save it as CSV in UTF-8.") from error
    except (OSError, csv.Error) as error:
        raise LabelError(f"Cannot read {path}: {error}") from error

    columns = [name for name in ("event", "storyline") if name in names]
    if "id" not in names or len(columns) != 1:
        raise LabelError(f"{path} must have the columns id,event or id,storyline.")
    groups: dict[str, str] = {}
    for line, row in numbered:
        if not any(row):
            continue
        cells = dict(zip(names, row, strict=False))
        article, group = cells.get("id"), cells.get(columns[0])
        if not article or not group or any(row[len(names) :]):
            raise LabelError(f"{path}, line {line}: expected an id and its {columns[0]}.")
        if groups.setdefault(article, group) != group:
            raise LabelError(f"{path}, line {line}: {article} already has another {columns[0]}.")
    if not groups:
        raise LabelError(f"{path} has no labels.")
    return Labels(columns[0], groups)
