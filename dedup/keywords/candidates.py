"""One article's keywords, of four kinds."""

import json
from collections.abc import Iterator
from functools import lru_cache
from math import log
from typing import NamedTuple

from dedup.text.cleaning import squeeze
from dedup.text.names import Name
from dedup.text.words import RARITY_STEPS, Sentence, Tag, Word

WORDS, EXPRESSIONS, ENTITIES, PEOPLE = KINDS = ("words", "expressions", "entities", "people")
MAX_OF_A_KIND = 10

# A word as frequent as this (one in 600) tells nothing.
EMPTY_RARITY = 55
# Beyond this a word is no more telling, only more likely to be odd.
FULL_RARITY = 105
_TITLE_COUNT = 1.5
_PREPOSITIONS = {"de", "da", "do", "das", "dos", "del", "of"}
_ADJECTIVE_FIRST = {"en", "de", "nl", "ja"}
CALENDAR = """
    segunda terça quarta quinta sexta feira sábado domingo janeiro fevereiro março abril maio junho
    julho agosto setembro outubro novembro dezembro hoje ontem amanhã dia dias semana semanas mês
    meses ano anos hora horas manhã tarde noite madrugada vez vezes mil milhão milhões vídeo
    lunes martes miércoles jueves viernes enero febrero marzo mayo junio julio septiembre octubre
    noviembre diciembre hoy ayer día días mes año años millones
    monday tuesday wednesday thursday friday saturday sunday january february march april may june
    july august september october november december today yesterday day days week weeks month
    months year years million billion aug sept
    速報 今日 昨日 午前 午後 詳報 独自
"""
_AGENCIES = "lusa agencialusa reuters afp ap efe associatedpress xinhua telam 共同通信"
# When and by whom something was reported is never what it is about.
_NEVER = set(CALENDAR.split()) | set(_AGENCIES.split())


class Keyword(NamedTuple):
    kind: str
    # The stems, by which two spellings are known to be one keyword.
    key: str
    text: str
    score: float
    # In a set of articles, the share that have it.
    share: float = 1.0


def pack_keywords(keywords: list[Keyword]) -> str:
    """Keywords are stored and passed around packed, since few of those loaded are looked at."""
    return json.dumps(keywords, ensure_ascii=False, separators=(",", ":"))


def unpack_keywords(packed: str) -> list[Keyword]:
    return list(map(Keyword._make, json.loads(packed)))


def keywords_of(
    sentences: list[Sentence], names: list[tuple[Name, str]], source: str, lang: str
) -> list[Keyword]:
    """The best of each kind, most telling first. `names` come with their kinds."""
    named = {(name.sentence, at) for name, _ in names for at in range(name.start, name.end)}
    mentions = [(kind, name.sentence, name.start, name.end) for name, kind in names]
    for number, sentence in enumerate(sentences):
        free = [
            (number, at) not in named and word.form.lower() not in _NEVER
            for at, word in enumerate(sentence.words)
        ]
        mentions += [(kind, number, *span) for kind, span in _phrases(sentence, free, lang)]

    found: dict[str, tuple[str, str, float, float]] = {}
    for kind, number, start, end in mentions:
        words = sentences[number].words[start:end]
        key = " ".join([word.stem for word in words if word.tag is not Tag.STOP or word.capital])
        if key in found:
            kind, text, weight, count = found[key]
        else:
            text, weight, count = sentences[number].written(start, end), _weight(words), 0
            if kind in (WORDS, EXPRESSIONS):
                text = text.lower() if words[0].capital else text
            elif is_credit(text, source):
                continue
        found[key] = (kind, text, weight, count + (1 if number else _TITLE_COUNT))

    scored = [
        Keyword(kind, key, text, round(weight * (1 + log(count)), 2))
        for key, (kind, text, weight, count) in found.items()
        if weight > 0
    ]
    return best_of_each_kind(scored, MAX_OF_A_KIND)


def best_of_each_kind(keywords: list[Keyword], count: int) -> list[Keyword]:
    room = dict.fromkeys(KINDS, count)
    kept = []
    for keyword in sorted(keywords, key=lambda keyword: -keyword.score):
        if room[keyword.kind]:
            room[keyword.kind] -= 1
            kept.append(keyword)
    return kept


def _weight(words: list[Word]) -> float:
    rarest = min(max([word.rarity for word in words]), FULL_RARITY)
    return (rarest - EMPTY_RARITY) / RARITY_STEPS


def is_credit(name: str, source: str) -> bool:
    """Whether a name only says who reported something, or when."""
    squeezed, outlet = squeeze(name), _squeezed_source(source)
    is_outlet = squeezed == outlet or outlet.removeprefix(squeezed) in ("noticias", "news", "com")
    return is_outlet or squeezed in _NEVER or name.lower() in _NEVER


_squeezed_source = lru_cache(1000)(squeeze)


def _phrases(
    sentence: Sentence, free: list[bool], lang: str
) -> Iterator[tuple[str, tuple[int, int]]]:
    """Nouns, and nouns with an adjective or another noun. Hyphens make one word of two."""
    words, gaps = sentence
    units: list[tuple[int, int, Tag]] = []
    for at, word in enumerate(words):
        tag = word.tag if free[at] else Tag.OTHER
        if units and gaps[at] == "-":
            start, _, before = units[-1]
            compound = all(free[start : at + 1]) and tag in (Tag.NOUN, Tag.ADJECTIVE)
            units[-1] = (
                start,
                at + 1,
                Tag.NOUN if compound and before != Tag.NUMBER else Tag.OTHER,
            )
        else:
            units.append((at, at + 1, tag))

    shortest = 2 if lang in ("ja", "zh") else 3
    space = "" if lang in ("ja", "zh") else " "
    pair = (Tag.ADJECTIVE, Tag.NOUN) if lang in _ADJECTIVE_FIRST else (Tag.NOUN, Tag.ADJECTIVE)
    for number, (start, end, tag) in enumerate(units):
        if tag is Tag.NOUN and (end - start > 1 or len(words[start].form) >= shortest):
            yield WORDS, (start, end)
        if tag not in (Tag.NOUN, Tag.ADJECTIVE) or end == len(words) or gaps[end] != space:
            continue
        _, second_end, second = units[number + 1]
        if (tag, second) in (pair, (Tag.NOUN, Tag.NOUN)):
            yield EXPRESSIONS, (start, second_end)
        elif tag is Tag.NOUN and words[end].form in _PREPOSITIONS and second_end < len(words):
            _, third_end, third = units[number + 2]
            if third is Tag.NOUN and gaps[second_end] == " ":
                yield EXPRESSIONS, (start, third_end)
