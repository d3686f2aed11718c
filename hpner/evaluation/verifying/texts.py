"""The collection that a review is of. It is read once, so later changes to it alter nothing."""

import hashlib
import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from hpner.corpus.inputs.finding import Input, find_inputs, identity
from hpner.corpus.inputs.reading import InputReader
from hpner.models.verified_point import DIGEST_DIGITS, Collection
from hpner.system.errors import InputError, encodable, in_words
from hpner.system.files import json_digest
from hpner.text.documents import Document

_MOST_PATHS_NAMED = 3
_MOST_MEGABYTES = 100  # since the text and all its mentions are held in memory
_ADVICE = "so verify it in parts, each of which gets a promise of its own"


@dataclass(frozen=True, eq=False)
class Texts:
    """Some documents, and the whole text of each."""

    name: str
    documents: Sequence[Document]
    contents: Sequence[str]

    @classmethod
    def of(cls, name: str, documents: Iterable[Document]) -> "Texts":
        held, contents = [], []
        room = _MOST_MEGABYTES * 10**6
        for document in documents:
            if not document.record:
                document.parts = list(_within(room, document.parts))
            held.append(document)
            contents.append(document.text())
            room -= len(contents[-1])
            if room < 0:
                limit = f"a review takes up to {_MOST_MEGABYTES} million characters"
                raise InputError.at(name, None, f"this text is too long: {limit}, {_ADVICE}")
        if not any(content.strip() for content in contents):
            raise InputError.at(name, None, "there is no text here to review")
        return cls(name, held, contents)

    @classmethod
    def read(cls, name: str, inputs: Sequence[Input], reader: InputReader) -> "Texts":
        """Read files. A bad one stops it, since a promise must say just which text it covers."""
        megabytes = sum(source.size for source in inputs) / 10**6
        if megabytes > _MOST_MEGABYTES:
            cause = f"it takes {math.ceil(megabytes):,} MB, and a review up to {_MOST_MEGABYTES}"
            raise InputError.at(name, None, f"{cause}, {_ADVICE}")
        return cls.of(name, (each for source in inputs for each in reader.documents(source)))

    @cached_property
    def digests(self) -> list[str]:
        hashes = (hashlib.sha256(content.encode()) for content in self.contents)
        return [each.hexdigest()[:DIGEST_DIGITS] for each in hashes]

    @cached_property
    def collection(self) -> Collection:
        """What a promise says of it. That is the same for any names and order of the documents."""
        digests = sorted(self.digests)
        distinct = " ".join(dict.fromkeys(digests))
        return Collection(self.name, json_digest(digests), len(digests), distinct)


def _within(characters: int, parts: Iterable[str]) -> Iterator[str]:
    """Give parts up to the first that passes a limit, since a pipe's length is not known."""
    for part in parts:
        yield part
        characters -= len(part)
        if characters < 0:
            return


def inputs_under(
    paths: Sequence[Path], say: Callable[[str], object], own_output: Iterable[Path] = ()
) -> list[Input]:
    """List files and folders. The workspace and `own_output` are no part of a folder's text."""
    own = [identity(path.stat()) for path in own_output if path.exists()]
    return find_inputs(paths, say, own)


def called(paths: Sequence[Path]) -> str:
    """Name a collection for its promise, with no more of a path than its last part."""
    names = ["standard input" if str(path) == "-" else path.resolve().name for path in paths]
    return encodable(in_words(names, _MOST_PATHS_NAMED))
