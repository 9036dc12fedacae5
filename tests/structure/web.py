from crawl.models import Crawl, Page
from stories.models import Topic

MARKUP = "<b>Rios</b> &amp; %{x}"
PLACES = ["Tejo", "Douro", "Mondego", "Sado"]


def add_page(topic, site, text, linked=(), **fields):
    links = [f"https://www.{name}/page?a=1" for name in linked]
    url = f"https://{site}/"
    return Page.objects.create(
        crawl=topic.crawl,
        key=Page.objects.count(),
        url=url,
        site=site,
        title=MARKUP,
        text=text,
        lang="pt",
        links=links,
        **fields,
    )


def add_beat(topic, name, word, count=4):
    """Sites on one subject, and a guide that links to them all."""
    sites = [f"{name}{number}.test" for number in range(count)]
    for number, site in enumerate(sites):
        place = PLACES[number % 4] + name
        add_page(topic, site, f"{word} {word} em {place}, {place} e {place}.")
    add_page(topic, f"guia-{name}.test", f"Tudo sobre {word}.", sites)


def two_beats():
    topic = Topic.objects.create(name=MARKUP, crawl=Crawl.objects.create())
    add_beat(topic, "agua", "barragem", 5)
    add_beat(topic, "fogo", "incêndio")
    add_page(topic, "sozinho.test", "Uma receita de bacalhau, só bacalhau.")
    return topic
