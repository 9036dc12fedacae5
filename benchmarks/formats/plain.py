"""Readings that share no code with the product's, to compare it with."""

from html.parser import HTMLParser


def letters(markup: str) -> str:
    """The text of some HTML, without its white space."""
    pieces: list[str] = []

    class Reader(HTMLParser):
        def handle_data(self, data: str) -> None:
            pieces.append(data)

    reader = Reader()
    reader.feed(markup)
    reader.close()
    return squeezed("".join(pieces))


def squeezed(text: str) -> str:
    return "".join(text.split())
