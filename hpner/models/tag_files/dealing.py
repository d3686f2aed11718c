"""Dealing a run's files into shares, in the same way for any number of workers."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, groupby, islice

from hpner.corpus.inputs.finding import Input
from hpner.models.tag_files.job import Job, Part
from hpner.models.tag_files.shares import Piece, Share, blaming, hashed_ids
from hpner.models.tagger import Tagger
from hpner.text.documents import Document
from hpner.text.passages import passages
from hpner.text.sentences import Sentence

_CHARACTERS_IN_A_SHARE = 60_000
_COST_OF_A_DOCUMENT = 50  # in characters
# A file is cut up if it is over this share of the run, within these limits in bytes.
_LARGE_SHARE, _LARGE_LIMITS = 1 / 64, (250_000, 1_000_000)
_PACKED_SUFFIXES, _PACKING = (".parquet", ".spacy"), 10  # these may hold ten times their size

IsDone = Callable[[int, int], bool]  # it takes a file's place in the run, and a part's number
Step = Share | Part  # a part needs no work, or was done in an earlier run


def dealt(job: Job, inputs: Sequence[Input], is_done: IsDone, finished: set[int]) -> Iterator[Step]:
    """Give the run's steps in order, without the `finished` files. Large files are read here."""
    least, most = _LARGE_LIMITS
    large = min(max(_LARGE_SHARE * sum(map(_weight, inputs)), least), most)
    files: dict[int, Input] = {}
    size = 0
    for place, source in enumerate(inputs):
        is_read_here = source.is_stream or _weight(source) > large
        is_read_here = is_read_here and job.tagger.abilities.can_tag
        if is_read_here or size >= _CHARACTERS_IN_A_SHARE:
            yield from _share_of(files, finished)
            files, size = {}, 0
        if not is_read_here:
            files[place] = source
            size += _weight(source)
        elif place not in finished:
            yield from _in_pieces(job, place, source, is_done)
    yield from _share_of(files, finished)


def _weight(source: Input) -> int:
    is_packed = source.path.suffix.lower() in _PACKED_SUFFIXES
    return _COST_OF_A_DOCUMENT + source.size * (_PACKING if is_packed else 1)


def _share_of(files: dict[int, Input], finished: set[int]) -> Iterator[Share]:
    left = {place: source for place, source in files.items() if place not in finished}
    if left:
        yield Share(sum(map(_weight, left.values())), left)


def _in_pieces(job: Job, place: int, source: Input, is_done: IsDone) -> Iterator[Step]:
    last = Part(place)
    with blaming(source, last):
        documents = job.reader(last.notes).documents(source)
        for group, size, ids in _groups(job.tagger, documents):
            part = Part(place, last.number, is_last=False, ids=ids, characters=size)
            last.number += 1
            yield (
                part if is_done(place, part.number) else Share(size, {}, Piece(source, part, group))
            )
    yield last


def _groups(
    tagger: Tagger, documents: Iterable[Document]
) -> Iterator[tuple[list[Document], int, bytes]]:
    """Give whole passages, about a share of them at a time, with their size and their ids."""
    ids = bytearray()

    def noting_ids() -> Iterator[Document]:
        for document in documents:
            ids.extend(hashed_ids([document]))
            yield document

    group: list[Document] = []
    size = 0
    for passage in _passages(tagger, noting_ids()):
        group += passage
        size += sum(_COST_OF_A_DOCUMENT + _length(document) for document in passage)
        if size >= _CHARACTERS_IN_A_SHARE:
            yield group, size, bytes(ids)
            group, size = [], 0
            ids.clear()
    if group:
        yield group, size, bytes(ids)


def _length(document: Document) -> int:
    return sum(len(s.source.text) if s.source else 6 * len(s.tokens) for s in document.record)


def _passages(tagger: Tagger, documents: Iterable[Document]) -> Iterator[list[Document]]:
    """Cut where a model would, so that no result changes."""
    runs = 0

    def run_of(document: Document) -> int:
        nonlocal runs
        runs += not document.continues
        return runs

    for _, run in groupby(documents, run_of):
        yield from _passages_in(tagger, run)


def _passages_in(tagger: Tagger, run: Iterator[Document]) -> Iterable[list[Document]]:
    """Cut documents that are read together. A short record by itself is left to the worker."""
    first = next(run)
    if not first.record or _length(first) > _CHARACTERS_IN_A_SHARE:
        return _split(tagger, chain([first], run))
    second = list(islice(run, 1))
    return _split(tagger, chain([first], second, run)) if second else [[first]]


def _split(tagger: Tagger, run: Iterable[Document]) -> Iterator[list[Document]]:
    """Split documents, and make one of each sentence, under the name of the whole."""
    waiting: deque[Document] = deque()

    def sentences() -> Iterator[Sentence]:
        for document in run:
            tagger.types_promised_in(document)  # it keeps the digest, if the promise needs one
            for sentence in tagger.sentences_of(document):
                waiting.append(document)
                yield sentence

    for passage in passages(sentences()):
        wholes = [waiting.popleft() for _ in passage]
        yield [
            Document(whole.name, (), [sentence], place > 0, whole.known_digest)
            for place, (whole, sentence) in enumerate(zip(wholes, passage, strict=True))
        ]
