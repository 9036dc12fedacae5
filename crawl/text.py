"""Makes text from outside fit to store. Cleaning twice gives the same as cleaning once."""

import re
import unicodedata

_LINE_BREAK = re.compile("\r\n|[\r\v\f\x85\u2028\u2029]")
# Control characters, byte-order marks and lone surrogates, which databases or XML refuse.
_UNSTORABLE = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufeff\ufffe\uffff]")
_SPACES = re.compile("[ \t\xa0\u202f]{2,}|[\t\xa0\u202f]")
_BLANK_LINES = re.compile(r"\n{3,}")


def plain_paragraphs(text: str) -> str:
    text = _UNSTORABLE.sub("", _LINE_BREAK.sub("\n", text))
    text = _SPACES.sub(" ", unicodedata.normalize("NFC", text))
    trimmed = "\n".join(line.strip() for line in text.split("\n"))
    return _BLANK_LINES.sub("\n\n", trimmed).strip()


def plain_line(text: str) -> str:
    return " ".join(filter(None, plain_paragraphs(text).split("\n")))
