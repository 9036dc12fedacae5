import pytest

from benchmarks import links

# Event 9 has no label.
LABELS = {1: "fire", 2: "fire", 3: "fire", 4: "fire", 5: "strike", 6: "strike", 7: "crash"}
LINKS = [(1, 2), (2, 9), (9, 3), (4, 5)]


def test_an_event_takes_its_commonest_label_and_ties_go_by_spelling():
    events = {"a": 1, "b": 1, "c": 1, "d": 2, "e": 2, "unlabelled": 3}
    labels = {"a": "fire", "b": "strike", "c": "strike", "d": "strike", "e": "crash"}
    assert links.event_labels(events, labels) == {1: "strike", 2: "crash"}


def test_precision_counts_only_links_with_two_labelled_ends():
    assert links.between_labelled(LINKS, LABELS) == [(1, 2), (4, 5)]
    assert links.precision(LINKS, LABELS) == 0.5


@pytest.mark.parametrize(
    ("found", "fire", "strike"),
    [
        (LINKS, 3 / 4, 1 / 2),
        ([(1, 2), (4, 5)], 2 / 4, 1 / 2),
        ([], 1 / 4, 1 / 2),
        ([(1, 4), (2, 4), (3, 4), (5, 6)], 1, 1),
    ],
)
def test_connectedness_averages_over_storylines_of_several_events(found, fire, strike):
    assert links.connectedness(found, LABELS) == pytest.approx((fire + strike) / 2)


def test_nothing_to_measure_gives_no_figure():
    assert links.precision([(2, 9)], LABELS) is None
    assert links.connectedness([], {1: "fire", 2: "strike"}) is None
