"""Tells a paywall or a consent page from an article, even an article about either."""

import re
from enum import StrEnum

from lxml.html import HtmlElement

from crawl.extraction.declarations import linked_data

# A metered site marks whole articles as not free, so the mark counts only on a short text.
LONGEST_TEASER = 1000
LONGEST_NOTICE = 3000
# How much of a text's end may be an offer to subscribe.
OFFER_CHARACTERS = 500

_OFFER = re.compile(
    r"exclusiv[oa] (para|a|de) (os )?(assinantes|subscritores|suscriptores)"
    r"|reservad[oa] (a|para) (assinantes|subscritores|suscriptores)"
    r"|já (é|sou) (assinante|subscritor)\?|ya eres suscriptor|already a subscriber"
    r"|\b(assine|subscreva|registe-se|cadastre-se|faça login|suscríbete)\b.{0,60}"
    r"\b(continuar|seguir) (a ler|lendo|leyendo)"
    r"|para (continuar|seguir) (a ler|lendo|leyendo).{0,60}(assin|subscr|regist|cadastr|suscr)"
    r"|atingiu o (seu )?limite de (artigos|matérias|notícias)"
    r"|(subscribe|sign in|log in) (now )?to (continue|keep) reading|for subscribers only"
    r"|(有料会員|会員)限定|有料記事",
    re.IGNORECASE | re.DOTALL,
)
# The site speaks for itself here, which a report on cookies doesn't.
_REQUEST_FOR_CONSENT = re.compile(
    r"\b(usamos|utilizamos|we use|este (web)?site (usa|utiliza)|this (web)?site uses)"
    r"\b.{0,40}\bcookies"
    r"|(nós e os nossos|nós e nossos) .{0,12}parceiros|we and our .{0,12}partners"
    r"|nosotros y nuestros .{0,12}socios",
    re.IGNORECASE,
)
_OF_CONSENT = re.compile(
    r"cookie|consent|privac|aceit|acept|accept|rejeit|reject|personali[sz]|dados pessoais",
    re.IGNORECASE,
)


class Barrier(StrEnum):
    PAYWALL = "paywall"
    CONSENT = "consent"


def find_barrier(tree: HtmlElement, text: str) -> Barrier | None:
    if len(text) > LONGEST_NOTICE:
        return None
    on_consent = sum(len(line) for line in text.split("\n") if _OF_CONSENT.search(line))
    if on_consent > len(text) / 2 and _REQUEST_FOR_CONSENT.search(text):
        return Barrier.CONSENT
    if _OFFER.search(text[-OFFER_CHARACTERS:]):
        return Barrier.PAYWALL
    if len(text) <= LONGEST_TEASER and _is_marked_paid(tree):
        return Barrier.PAYWALL
    return None


def _is_marked_paid(tree: HtmlElement) -> bool:
    if "false" in map(str.lower, linked_data(tree, "isAccessibleForFree")):
        return True
    if tree.xpath("//meta[@property='article:content_tier'][@content='locked']"):
        return True
    # trafilatura leaves out the box that makes the offer.
    boxes = tree.xpath("//body//*[contains(@class, 'paywall') or contains(@id, 'paywall')]")
    return any(_OFFER.search(box.text_content()) for box in boxes[:10])
