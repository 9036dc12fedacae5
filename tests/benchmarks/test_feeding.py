from datetime import timedelta
from unittest.mock import Mock

from benchmarks.speed import hold_back, stage_seconds
from benchmarks.stability import in_steps, moved, regrouped


def rows_at(*times):
    return [{"id": number, "published": time} for number, time in enumerate(times)]


def ids(batches):
    return [[row["id"] for row in batch] for batch in batches]


def test_groups_are_compared_by_their_members():
    groups = {"a": 1, "b": 1, "c": 2, "d": 3}
    assert regrouped(groups, {"a": 7, "b": 7, "c": 1, "d": 2}) == 0
    assert regrouped(groups, {"a": 1, "b": 2, "c": 2, "d": 3}) == 3


def test_times_move_and_bare_dates_stay():
    rows = rows_at("2025-07-01T18:30:00+01:00", "2025-07-01")
    later = [moved(row, timedelta(hours=12))["published"] for row in rows]
    assert later == ["2025-07-02T06:30:00+01:00", "2025-07-01"]


def test_the_lead_in_comes_at_once_and_the_rest_in_steps():
    times = ["01T08:00", "01T20:00", "02T09:05", "02T09:55", "02T10:00"]
    installation = Mock()
    in_steps("%d %H", 2, installation, rows_at(*(f"2025-07-{time}" for time in times)))
    assert ids(installation.load_in_steps.call_args.args[0]) == [[0, 1], [2, 3], [4]]


def test_the_newest_articles_and_the_end_of_a_full_weekday_are_held_back():
    # From a Thursday to a Monday that has hardly begun.
    sizes = {3: 3, 4: 3, 5: 4, 7: 3}
    rows = rows_at(*(f"2025-07-0{day}" for day, size in sizes.items() for _ in range(size)))
    kept, held = hold_back(rows, 2)
    assert ids(held.values()) == [[4, 5], [11, 12]]
    assert ids([kept]) == [[0, 1, 2, 3, 6, 7, 8, 9, 10]]


def test_stage_times_are_read_from_the_output_of_analyse():
    output = "terms                    31.5 s\nsearch index            102.0 s\nArticles: 5.\n"
    assert stage_seconds(output) == {"terms": 31.5, "search index": 102.0}
