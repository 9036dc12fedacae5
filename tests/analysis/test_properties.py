"""Whatever arrives in whatever order, and wherever a run is stopped."""

from contextlib import closing
from datetime import datetime, timedelta
from random import Random

import pytest

from dedup.parallel import Workers
from stories import analysis
from stories.analysis import days, terms
from stories.models import DuplicateGroup, EventRedirect, Storyline, StorylineRedirect
from tests.analysis.news import analyse, killed_after, rebuild, sample_rows, store, wipe
from tests.analysis.results import assert_sound, event_ids, outcome, redirects, storyline_ids

pytestmark = pytest.mark.django_db(transaction=True)


def edited(row, random, rows):
    other = random.choice(rows)
    published = datetime.fromisoformat(row["published"])
    shift = timedelta(days=random.choice([-40, -3, -1, 0, 1, 2, 30]), hours=random.randint(-9, 9))
    text = {"title": other["title"], "body": other["body"]}
    date = {"published": (published + shift).isoformat()}
    opinion = {"title": f"Opinião: {row['title']}"}
    return row | random.choice([text, text, date, date, text | date, opinion])


def batches(seed, count=5):
    """The sample's first days in no order, each batch with edits to what came before."""
    random = Random(seed)
    rows = random.sample(sample_rows()[:45], 45)
    stored = {}
    for number in range(count):
        batch = [edited(row, random, rows) for row in stored.values() if random.random() < 0.25]
        batch += rows[number::count]
        stored |= {row["id"]: row for row in batch}
        yield batch


def addresses():
    return {
        (model, pk)
        for model, redirect in ((DuplicateGroup, EventRedirect), (Storyline, StorylineRedirect))
        for pk in (*model.objects.values_list("pk", flat=True), *redirects(redirect))
    }


@pytest.mark.parametrize("seed", range(5))
def test_the_result_is_sound_and_no_address_is_lost(seed):
    random, before = Random(seed), set()
    for batch in batches(seed):
        store(batch)
        if random.random() < 0.2:
            analysis.reset()
        if random.random() < 0.4:
            # The next batch then finds a run half done.
            with killed_after(random.randint(1, 15)):
                analyse()
            continue
        analyse()
        assert_sound()
        assert before <= addresses()
        before = addresses()
    analyse()
    assert_sound()
    assert before <= addresses()


@pytest.mark.parametrize("seed", range(2))
def test_a_rebuild_gives_what_a_fresh_import_gives_in_any_order(seed):
    rows = {}
    for batch in batches(seed, count=3):
        analyse(batch)
        rows |= {row["id"]: row for row in batch}
    rebuild()
    assert_sound()
    rebuilt = outcome()

    wipe()
    analyse(Random(seed).sample(list(rows.values()), len(rows)))
    assert outcome() == rebuilt


def test_two_cores_give_what_one_gives(monkeypatch):
    analyse(sample_rows())
    alone = outcome()

    wipe()
    store(sample_rows())
    monkeypatch.setattr(terms, "_BATCH_ARTICLES", 20)
    monkeypatch.setattr(terms, "_MANY_ARTICLES", 0)
    monkeypatch.setattr(days, "_MANY_ARTICLES", 0)
    with closing(Workers(2)) as workers:
        assert analysis.run(analysis.Run(workers))
        assert workers._pool
    assert outcome() == alone


def stop_at_the_deadline():
    analysis.run(analysis.Run(deadline=0))


def die_after_one_commit():
    with killed_after(1):
        analysis.run()


def history(step, seed):
    """An import, edits and a rebuild, each done in as many steps as it takes."""
    wipe()
    first, second = batches(seed, count=2)
    results, steps = [], 0
    for change in (lambda: store(first), lambda: store(second), analysis.reset):
        change()
        while analysis.has_work():
            step()
            steps += 1
            assert steps < 500
        assert_sound()
        results.append((outcome(), event_ids(), storyline_ids()))
    return results, steps


@pytest.mark.parametrize(("step", "seed"), [(stop_at_the_deadline, 0), (die_after_one_commit, 1)])
def test_stops_change_neither_groups_nor_ids(step, seed, monkeypatch):
    monkeypatch.setattr(terms, "_BATCH_ARTICLES", 10)
    undisturbed, _ = history(analysis.run, seed)
    stopped, steps = history(step, seed)
    assert steps > 20
    assert stopped == undisturbed
