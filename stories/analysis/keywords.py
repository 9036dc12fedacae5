"""The keywords that pages show."""

from dedup.keywords.candidates import Keyword


def shown_keywords(keywords: list[Keyword]) -> dict[str, list[tuple[str, float]]]:
    by_kind: dict[str, list[tuple[str, float]]] = {}
    for keyword in keywords:
        by_kind.setdefault(keyword.kind, []).append((keyword.text, round(keyword.share, 2)))
    return by_kind
