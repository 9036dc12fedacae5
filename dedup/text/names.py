"""Finds names by their capitals, so that names never seen before are found too."""

from itertools import pairwise
from typing import NamedTuple

from dedup.text.words import Sentence, Tag, Word

_JOINING_WORDS = {
    "de",
    "da",
    "do",
    "das",
    "dos",
    "del",
    "di",
    "of",
    "van",
    "von",
    "der",
    "bin",
    "al",
}
_GAPS_IN_A_NAME = {" ", "-", "'", "’", " & ", "・"}
_MAX_WORDS = 9
# The tagger takes many a common word for a name once it has a capital. Few of them are this rare.
_LONE_NAME_RARITY = 85


class Name(NamedTuple):
    sentence: int
    start: int
    end: int
    # False where a sentence's start or a Title In Capitals may explain the capital.
    certain: bool


def find_names(sentences: list[Sentence], cased: bool) -> list[Name]:
    if not cased:
        return [name for at, part in enumerate(sentences) for name in _tagged_names(at, part)]
    telling = [_telling_capitals(sentence) for sentence in sentences]
    known = {
        sentence.words[at].form
        for sentence, positions in zip(sentences, telling, strict=True)
        for at in positions
    }
    return [
        name
        for at, sentence in enumerate(sentences)
        for name in _capitalised_names(at, sentence, telling[at], known)
    ]


def is_title_case(sentence: Sentence) -> bool:
    content = []
    for word in sentence.words:
        if not word.is_stop and word.tag is not Tag.NUMBER:
            if not word.capital:
                return False
            content.append(word)
    return len(content) >= 4 and any(
        word.tag is not Tag.PROPER or word.rarity < _LONE_NAME_RARITY for word in content
    )


def _telling_capitals(sentence: Sentence) -> set[int]:
    """Where a capital can only mean a name."""
    if is_title_case(sentence):
        return set()
    return {
        at
        for at, word in enumerate(sentence.words)
        if word.capital and at and not _opens_clause(sentence, at)
    }


def _opens_clause(sentence: Sentence, at: int) -> bool:
    gap = sentence.gaps[at]
    if gap == ". ":  # The sentence would have ended here, were this not an abbreviation.
        return False
    return gap not in _GAPS_IN_A_NAME and any(mark in gap for mark in '.:!?"“«‘|¿¡/')


def _capitalised_names(
    number: int, sentence: Sentence, telling: set[int], known: set[str]
) -> list[Name]:
    words, gaps = sentence
    runs: list[list[int]] = []
    for at, word in enumerate(words):
        if not word.capital:
            continue
        leads_a_name = at + 1 in telling and gaps[at + 1] in (" ", ". ", "-")
        if at in telling or _may_be_name(word, known, leads_a_name):
            if runs and _continues(sentence, runs[-1][-1], at):
                runs[-1].append(at)
            else:
                runs.append([at])
    return [
        Name(number, run[0], run[-1] + 1, certain=any(words[at].form in known for at in run))
        for run in runs
        if run[-1] - run[0] < _MAX_WORDS and not all(words[at].is_stop for at in run)
    ]


def _may_be_name(word: Word, known: set[str], leads_a_name: bool) -> bool:
    if word.is_stop:
        return False
    if word.form in known:
        return True
    if leads_a_name:
        return word.tag in (Tag.PROPER, Tag.NOUN)
    return word.tag is Tag.PROPER and (word.rarity >= _LONE_NAME_RARITY or word.form.isupper())


def _continues(sentence: Sentence, last: int, at: int) -> bool:
    words, gaps = sentence
    if at == last + 1:
        abbreviated = gaps[at] == ". " and len(words[last].form) <= 2
        return abbreviated or gaps[at] in _GAPS_IN_A_NAME
    return (
        at - last <= 3
        and all(word.form in _JOINING_WORDS for word in words[last + 1 : at])
        and all(gap in (" ", "-") for gap in gaps[last + 1 : at + 1])
    )


def _tagged_names(number: int, sentence: Sentence) -> list[Name]:
    names: list[Name] = []
    tags = [Tag.STOP, *(word.tag for word in sentence.words)]
    for at, (before, tag) in enumerate(pairwise(tags)):
        if tag is Tag.PROPER and before is Tag.PROPER and not sentence.gaps[at]:
            names[-1] = names[-1]._replace(end=at + 1)
        elif tag is Tag.PROPER:
            names.append(Name(number, at, at + 1, certain=True))
    return names
