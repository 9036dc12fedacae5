"""Finds things by their articles' imported ids."""

from crawl.models import Article
from stories.desk.corrections import services
from stories.models import DuplicateGroup
from tests.analysis.news import AFFAIRS, reports

_DETAILS = (
    "Uma moradora contou que saiu de casa durante a madrugada apenas com documentos e o cão.",
    "A autarquia abriu um pavilhão municipal, onde voluntários servem sopa quente e cobertores.",
    "Fonte oficial remete mais esclarecimentos para uma conferência marcada ao final da tarde.",
    "Várias associações exigem explicações públicas, lembrando avisos ignorados desde janeiro.",
    "O trânsito esteve cortado na estrada nacional, obrigando camionistas a longos desvios.",
)


def distinct(ids, affair="fire", **when):
    """Reports of one event, none of which is a copy."""
    rows = reports(ids, affair, **when)
    body = AFFAIRS[affair][1].split(". ")[0]
    return [row | {"body": f"{body}. {_DETAILS[ord(row['id'][-1]) % 5]}"} for row in rows]


def pk(id):
    return Article.objects.get(external_id=id).pk


def event(id):
    return DuplicateGroup.objects.get(memberships__article__external_id=id)


def judge(editor, first, second, verdict, **options):
    return services.decide_pair(editor, pk(first), pk(second), verdict, **options)
