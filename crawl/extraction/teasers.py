"""Removes "Leia também" blocks: other stories' headlines would tie an article to their events.

It takes both the words and links. "Saiba mais" over plain paragraphs is a subheading.
"""

import re
from itertools import takewhile

from lxml.html import HtmlElement

_CUE = (
    r"(?:(?:leia|ler|veja|ver|saiba|confira|ouça|assista) (?:também|tambem|mais|ainda)"
    r"|(?:(?:notícias|artigos|matérias|conteúdos?|noticias) )?relacionad[oa]s?"
    r"|(?:lea|lee|leer|ver|mira) (?:también|más)|te puede interesar"
    r"|read (?:more|also|next)|(?:see|also) (?:also|read)"
    r"|related(?: (?:articles|stories|coverage))?|関連記事)"
)
_OPENS_WITH_CUE = re.compile(rf"\W{{0,20}}{_CUE}\b\W*", re.IGNORECASE)
_ENDS_WITH_CUE = re.compile(rf"(?<=[.!?”\"])\s+{_CUE}\s*:\s*$", re.IGNORECASE)
_BLOCKS = (
    "p",
    "div",
    "li",
    "section",
    "aside",
    "header",
    "blockquote",
    "h2",
    "h3",
    "h4",
    "h5",
    "h6",
)
# The share of a block's letters that are in links, from which it is a list of headlines.
MOSTLY_LINKS = 0.6


def drop_teasers(tree: HtmlElement) -> None:
    for text in tree.xpath(".//text()[normalize-space()][not(parent::script)]"):
        if _OPENS_WITH_CUE.match(text.lstrip()):
            holder = text.getparent()
            holder = holder.getparent() if text.is_tail else holder
            if holder is not None:
                _drop_block(holder)
    for link in tree.xpath(".//p/a[not(normalize-space(following-sibling::node()))]"):
        _drop_closing_link(link)


def _drop_block(holder: HtmlElement) -> None:
    block = holder if holder.tag in _BLOCKS else next(holder.iterancestors(*_BLOCKS), None)
    if block is None or block.getparent() is None:
        return
    words = " ".join(block.text_content().split())
    cue = _OPENS_WITH_CUE.match(words)
    if cue is None:
        return
    if rest := words[cue.end() :]:
        if _linked_letters(block) >= MOSTLY_LINKS * _letters(rest):
            block.drop_tree()
        return
    # A label on its own, perhaps in wrappers: its headlines come after it.
    while block.getnext() is None and block.getparent().tag in _BLOCKS:
        if _letters(block.getparent().text_content()) > _letters(words):
            break
        block = block.getparent()
    headlines = list(takewhile(_is_headlines, block.itersiblings()))
    if headlines or block.getnext() is None:
        for element in [block, *headlines]:
            element.drop_tree()


def _drop_closing_link(link: HtmlElement) -> None:
    """As in "… said the minister. Read more: <a>Another headline</a>"."""
    before = link.getprevious()
    owner, part = (link.getparent(), "text") if before is None else (before, "tail")
    text = getattr(owner, part) or ""
    if cue := _ENDS_WITH_CUE.search(text):
        setattr(owner, part, text[: cue.start()])
        link.drop_tree()


def _is_headlines(element: HtmlElement) -> bool:
    return _linked_letters(element) >= MOSTLY_LINKS * _letters(element.text_content())


def _linked_letters(element: HtmlElement) -> int:
    return sum(_letters(link.text_content()) for link in element.iter("a"))


def _letters(text: str) -> int:
    return sum(map(str.isalnum, text))
