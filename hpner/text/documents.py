"""Documents to tag, each under the name that its rows of mentions carry."""

import hashlib
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, is_dataclass, replace
from typing import Any

import msgspec

from hpner.system.errors import InputError, shorten
from hpner.text.sentences import HALF_A_CHARACTER, Sentence, unsplit

GivenText = str | Sequence[str] | Sentence
GivenTexts = str | Iterable[GivenText] | Mapping[Any, GivenText]


@dataclass(eq=False)
class Document:
    """A raw text in `parts`, or a `record` as a corpus file's reader gives it.

    The parts of a long file are read when they are needed, and only once. A model reads a document
    that `continues` the one before together with that one, and any other by itself.
    """

    name: Hashable
    parts: Iterable[str] = ()
    record: Sequence[Sentence] = ()
    continues: bool = False
    known_digest: str | None = None  # a piece of a document has that of the whole

    def text(self) -> str:
        """Give the whole text that its offsets count. A long file's is gone once it is split."""
        if not self.record:
            whole = "".join(self.parts)
            self.parts = [whole]
            return whole
        whole = ""
        for sentence in self.record:
            source = sentence.text_and_offsets()
            whole = whole.ljust(source.start or 0) + source.text
        return whole

    def digest(self) -> str:
        self.known_digest = self.known_digest or hashlib.sha256(self.text().encode()).hexdigest()
        return self.known_digest


def documents_of(texts: GivenTexts) -> Iterator[Document]:
    """Name each text by its key in a mapping or a pandas Series, or else by its position."""
    given: Any = [texts] if isinstance(texts, str) else texts
    if hasattr(given, "columns") or isinstance(given, bytes) or not isinstance(given, Iterable):
        advice = "give a string, a list or a dict of texts, or a table's column"
        raise InputError(f"the texts cannot be a {type(given).__name__}; {advice}")
    last_document = None
    for name, text in given.items() if hasattr(given, "items") else enumerate(given):
        try:
            sentence = as_sentence(text, -1)
        except InputError as error:
            raise InputError(f"in the document {shorten(str(name))}, {error}") from None
        if isinstance(text, str):
            yield Document(name, [text])
            last_document = None
            continue
        continues = sentence.document is not None and sentence.document == last_document
        last_document = sentence.document
        source = sentence.text_and_offsets()
        if sentence.is_raw:
            yield Document(name, [source.text], continues=continues)
        else:
            alone = replace(sentence, source=replace(source, start=None))
            yield Document(name, record=[alone], continues=continues)


def as_sentence(text: GivenText, document: int) -> Sentence:
    """Wrap a text. A string is a document of its own, under a number that no read sentence has."""
    if isinstance(text, str):
        if HALF_A_CHARACTER.search(text):
            raise InputError("a text holds half of a UTF-16 pair, which is not a character")
        return unsplit(text, document)
    if is_dataclass(text) and hasattr(text, "tokens") and not isinstance(text, Sentence):
        text = msgspec.convert(text, Sentence, from_attributes=True)  # hpner's, given to a package
    tokens = text.tokens if isinstance(text, Sentence) else text
    is_list = isinstance(tokens, list | tuple) and len(tokens) > 0
    if is_list and all(isinstance(token, str) and token for token in tokens):
        return text if isinstance(text, Sentence) else Sentence(tuple(tokens))
    raise InputError("a text is a string, a list of one or more tokens, or a sentence from read()")
