import pytest

from crawl.models import Article, RevisionCounter
from stories.search import index, storage
from stories.search.query import QueryError, parse
from tests.pages.factories import article
from tests.search.found import matching_articles

pytestmark = pytest.mark.django_db


def find(text):
    return sorted(matching_articles(parse(text)))


def test_only_new_articles_are_indexed():
    first = article("ponte")
    index.update()
    second = article("pontes")
    assert index.pending() == 1
    counts = []
    assert index.update(counts.append)
    assert (counts, index.pending(), find("ponte")) == ([1], 0, [first.pk, second.pk])


def test_a_changed_article_is_found_by_its_new_text_only():
    changed, kept = article("ponte velha"), article("ponte nova")
    index.update()
    Article.objects.filter(pk=changed.pk).update(title="túnel", revision=RevisionCounter.take(1)[0])
    index.update()
    assert find("ponte") == find("title:ponte") == find("ponte OR -túnel") == [kept.pk]
    assert find('"ponte velha"') == []
    assert find("tunel") == [changed.pk]


def test_a_deadline_stops_between_batches(monkeypatch):
    monkeypatch.setattr(index, "BATCH_ARTICLES", 2)
    for _ in range(3):
        article()
    assert not index.update(deadline=0)
    assert index.pending() == 1
    assert index.update(deadline=0)


def test_merging_keeps_articles_and_positions():
    ids = []
    for _ in range(12):
        ids.append(article("ponte velha", "rio largo").pk)
        index.update()
    with storage.open_index().reader() as reader:
        assert len(storage.segment_readers(reader)) <= 5
    assert find('title:"ponte velha" "rio largo"') == ids


@pytest.mark.parametrize("damage", ["cleared", "overwritten"])
def test_a_lost_index_is_reported_and_built_again(damage):
    only = article("ponte")
    index.update()
    if damage == "cleared":
        index.clear()
    for segment in storage.folder().glob("*.seg"):
        segment.write_bytes(b"broken")
    with pytest.raises(QueryError):
        find("ponte")
    index.update()
    assert find("ponte") == [only.pk]


def test_a_word_is_found_across_blocks_of_postings():
    made = [article("ponte nova" if n % 9 else "nova ponte") for n in range(600)]
    index.update()
    assert find("ponte") == [each.pk for each in made]
    assert find('"nova ponte"') == [each.pk for each in made[::9]]
