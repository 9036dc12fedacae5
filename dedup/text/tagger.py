"""spaCy, asked about each word and name alone, so that it need see each only once."""

from collections.abc import Iterable, Iterator
from enum import IntEnum
from functools import cached_property
from pathlib import Path
from typing import Any

from dedup.text.lexicon import Lexicon
from dedup.text.words import Tag

_TAGS = {
    "NOUN": Tag.NOUN,
    "PROPN": Tag.PROPER,
    "ADJ": Tag.ADJECTIVE,
    "VERB": Tag.VERB,
    "AUX": Tag.VERB,
}
_BATCH = 1000


class NameType(IntEnum):
    OTHER = 0
    PERSON = 1
    PLACE = 2


_NAME_TYPES = {
    "PER": NameType.PERSON,
    "PERSON": NameType.PERSON,
    "LOC": NameType.PLACE,
    "GPE": NameType.PLACE,
}


class Tagger:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    @cached_property
    def pipeline(self) -> Any:
        import spacy
        from spacy.attrs import LOWER, NORM, PREFIX, SHAPE, SUFFIX
        from thinc.api import NumpyOps, set_current_ops

        # NumPy's matrix products are twice as fast as those that spaCy brings.
        set_current_ops(NumpyOps(use_blis=False))
        pipeline: Any = spacy.load(self.folder, exclude=["parser", "lemmatizer", "senter"])
        # Of all that spaCy would work out about each new word, the pipelines read only these.
        getters, read = pipeline.vocab.lex_attr_getters, (LOWER, NORM, PREFIX, SUFFIX, SHAPE)
        pipeline.vocab.lex_attr_getters = {key: getters[key] for key in read}
        return pipeline

    @cached_property
    def _lexicon(self) -> Lexicon:
        return Lexicon.load(self.folder.name)

    def tags(self, forms: list[str]) -> list[Tag]:
        known = self._lexicon.tags
        asked = iter(self.ask_tags([form for form in forms if form not in known]))
        return [Tag(known[form]) if form in known else next(asked) for form in forms]

    def name_types(self, names: list[tuple[str, ...]]) -> list[tuple[NameType, int]]:
        """For each name its type, and the word at which it starts: after "Presidente", say."""
        known = [self._lexicon.name_types.get(" ".join(name)) for name in names]
        new = [name for name, of in zip(names, known, strict=True) if of is None]
        asked = iter(self.ask_name_types(new))
        return [next(asked) if of is None else (NameType(of), 0) for of in known]

    def ask_tags(self, forms: list[str]) -> list[Tag]:
        docs = self._run(([form] for form in forms), disable=["ner"])
        return [_TAGS.get(doc[0].pos_, Tag.OTHER) for doc in docs]

    def ask_name_types(self, names: list[tuple[str, ...]]) -> list[tuple[NameType, int]]:
        others = [name for name in self.pipeline.pipe_names if name != "ner"]
        found = []
        for doc in self._run(map(list, names), disable=others):
            last = next((name for name in doc.ents if name.end == len(doc)), None)
            kind = _NAME_TYPES.get(last.label_, NameType.OTHER) if last else NameType.OTHER
            found.append((kind, last.start if last else 0))
        return found

    def _run(self, texts: Iterable[list[str]], disable: list[str]) -> Iterator[Any]:
        from spacy.tokens import Doc

        docs = (Doc(self.pipeline.vocab, words=words) for words in texts)
        yield from self.pipeline.pipe(docs, disable=disable, batch_size=_BATCH)
