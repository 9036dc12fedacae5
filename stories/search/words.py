"""Turns text into the words and index terms that search compares."""

import re
import unicodedata
from functools import lru_cache

import Stemmer

# Scripts written without spaces (Thai, Lao, Myanmar, Khmer, kana, Han), and Hangul, whose
# particles stick to the word. Each character is a word, and a query for several is a phrase.
_SPACELESS = (
    "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3005\u3041-\u3096\u30a1-\u30fa\u30fc"
    "\u3400-\u9fff\uac00-\ud7af\uf900-\ufaff\U00020000-\U0003ffff"
)
_HALF_WIDTH_KANA = "[\uff66-\uff9d][\uff9e\uff9f]?"
# Accents, and the vowel marks of Hebrew and Arabic, which writers often leave out.
_ACCENTS = "\u0300-\u036f\u0591-\u05bd\u064b-\u065f"
_INDIC = "\u0900-\u0963\u0966-\u0dff"
WORD = re.compile(
    rf"[{_SPACELESS}][\u3099\u309a]?|{_HALF_WIDTH_KANA}"
    rf"|(?:[^\W_{_SPACELESS}\uff66-\uff9f]+|[{_ACCENTS}{_INDIC}]+)+"
)
_ACCENT = re.compile(f"[{_ACCENTS}]")
_LONGEST_WORD = 60

DEFAULT_LANGUAGE = "pt"
UNSTEMMED = ""

# Words lose their accents before stemming, so that both spellings get one stem. These rules
# give back the accents that Snowball's suffixes need, and the plurals that it doesn't know.
_PORTUGUESE_ENDINGS = [
    (re.compile(ending + "$"), replacement)
    for ending, replacement in [
        ("(?<=..)c(ao|oes)", "ção"),
        ("(?<=..)(ao|oes|aes)", "ão"),
        ("(?<=..)encias?", "ência"),
        ("(?<=..)ancias?", "ância"),
        ("(?<=..)ancas?", "ança"),
        ("(?<=..)ave(l|is)", "ável"),
        ("(?<=..)ive(l|is)", "ível"),
        ("(?<=...)([aeo])is", r"\1l"),
        ("(?<=..)ns", "m"),
    ]
]


def stemming_language(tag: str) -> str:
    """The stemmer for a language tag such as "pt-BR"."""
    code = re.split("[-_]", tag.strip().lower())[0] or DEFAULT_LANGUAGE
    return code if _has_stemmer(code) else UNSTEMMED


@lru_cache(maxsize=256)
def _has_stemmer(code: str) -> bool:
    try:
        Stemmer.Stemmer(code)
    except (KeyError, ValueError):
        return False
    return code.isalpha()


def fold(word: str) -> str:
    """Drops case and accents."""
    decomposed = unicodedata.normalize("NFKD", word).casefold()
    return unicodedata.normalize("NFC", _ACCENT.sub("", decomposed))[:_LONGEST_WORD]


def split(text: str) -> list[str]:
    return [folded for word in WORD.findall(text) if (folded := fold(word))]


@lru_cache(maxsize=50_000)
def stem(folded: str, language: str) -> str:
    if language == UNSTEMMED:
        return folded
    if language == "pt":
        for ending, replacement in _PORTUGUESE_ENDINGS:
            folded, replaced = ending.subn(replacement, folded)
            if replaced:
                break
    # A stemmer may not be shared between threads, and a new one costs a microsecond.
    return fold(Stemmer.Stemmer(language, 0).stemWord(folded))


def family(folded: str, language: str) -> bytes:
    """What the terms of all forms of a word start with."""
    return f"{language}\t{stem(folded, language)}\t".encode()


@lru_cache(maxsize=100_000)
def term(word: str, language: str) -> bytes:
    """Language, stem and form in one, so that a posting serves stemmed and exact search alike."""
    folded = fold(word)
    return family(folded, language) + folded.encode()
