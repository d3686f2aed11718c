"""A worker's share of a run: some small files that it reads, or a piece of a large one."""

import gc
import hashlib
import threading
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, replace
from functools import lru_cache

import msgspec

from hpner.corpus.files import read_file
from hpner.corpus.inputs.finding import Input
from hpner.decoding.decoder import expect_much_decoding
from hpner.models.tag_files.job import Job, Part
from hpner.models.tagger import CANNOT_TAG, Tagger
from hpner.system.errors import EXPLAINED, GpuMemoryError, InputError, explain
from hpner.system.threads import one_thread
from hpner.text.digests import Text
from hpner.text.documents import Document
from hpner.text.records import as_line
from hpner.text.row_files import csv_line
from hpner.text.sentences import Sentence

_LOADING = threading.Lock()  # a cluster's worker may have several threads


@dataclass(frozen=True)
class Piece:
    """The documents of one part of a file's result."""

    source: Input
    part: Part
    documents: Sequence[Document] = ()


@dataclass(frozen=True)
class Share:
    """Small `files`, under their places in the run, or one `piece` that is already read.

    `size` is about its number of characters.
    """

    size: int
    files: Mapping[int, Input]
    piece: Piece | None = None


def tag_share(job: Job, share: Share, *, on_one_thread: bool) -> list[Part]:
    """Give a part for each of a share's files. A bad file's has its error, and stops no other."""
    pieces = [share.piece] if share.piece else [_read(job, *each) for each in share.files.items()]
    to_tag = [piece for piece in pieces if piece.documents and not piece.part.error]
    if not to_tag:
        return [piece.part for piece in pieces]
    with _LOADING:  # only now, so that a bad file fails at once
        loaded = replace(job, tagger=_loaded(job.tagger, job.tagger.name, job.device))
    if job.is_large:
        expect_much_decoding()
    with one_thread() if on_one_thread else nullcontext():
        try:
            _fill(loaded, to_tag)
        except Exception:  # each is tried alone, to find the one that is at fault
            for piece in to_tag:
                with blaming(piece.source, piece.part):
                    _fill(loaded, [piece])
    return [piece.part for piece in pieces]


@contextmanager
def blaming(source: Input, part: Part) -> Iterator[None]:
    """Turn an error in the block into the last part of a file's result."""
    try:
        yield
    except GpuMemoryError:  # the fault of no file
        raise
    except Exception as error:
        cause = explain(error) if isinstance(error, EXPLAINED) else f"hpner failed: {error!r}"
        if isinstance(error, MemoryError):
            cause = "there was too little memory; try fewer --workers"
        part.error = cause if str(source.path) in cause else f"{source.name}: {cause}"
        part.is_last = True


def _read(job: Job, place: int, source: Input) -> Piece:
    part = Part(place)
    documents = []
    with blaming(source, part):
        if job.tagger.abilities.can_tag:
            documents = list(job.reader(part.notes).documents(source))
            if documents and not documents[0].record:
                documents[0].text()  # it is read now, so that it can be tagged a second time
            part.ids = hashed_ids(documents)
        else:
            part.content = _stored_mentions(job, source, part.notes)
    return Piece(source, part, documents)


def hashed_ids(documents: Sequence[Document]) -> bytes:
    ids = (each.record[0].id for each in documents if each.record)
    known = (str(each).encode() for each in ids if each is not None)
    return b"".join(hashlib.blake2b(each, digest_size=8).digest() for each in known)


def _fill(job: Job, pieces: Sequence[Piece]) -> None:
    """Tag the pieces together, which is far quicker for small files, and give each its content."""
    places = {document: piece.part.source for piece in pieces for document in piece.documents}
    tagged = defaultdict(list)
    for document, sentence in job.tagger.tag_documents(places, job.settings):
        tagged[places[document]].append((document, sentence))
    for piece in pieces:
        piece.part.content = _encoded(job, piece.source, tagged[piece.part.source])


def _encoded(job: Job, source: Input, tagged: Sequence[tuple[Document, Sentence]]) -> bytes:
    if job.form == "jsonl":
        return _lines(job, source, (sentence for _, sentence in tagged))
    rows = job.tagger.rows_of(tagged, job.settings)
    if job.form == "csv":
        return "".join(map(csv_line, rows)).encode()
    return msgspec.msgpack.encode([(str(row.document), *row[1:]) for row in rows])


def _lines(job: Job, source: Input, sentences: Iterable[Sentence]) -> bytes:
    file = source.name if job.names_files else None
    return "".join(f"{as_line(sentence, file)}\n" for sentence in sentences).encode()


def _stored_mentions(job: Job, source: Input, notes: list[str]) -> bytes:
    """Give the mentions of a vote over predictions, which has them for a whole file or none."""
    options = job.reader(notes).options
    sentences = [] if job.is_raw_text else read_file(source.path, options, "reference")
    if not job.tagger.model.covers(Text(sentences)):
        raise InputError.at(job.tagger.name, None, f"{CANNOT_TAG}, and not for {source.path}")
    mentions = job.tagger.loaded(job.device).model.read(sentences).mentions()
    return _lines(job, source, mentions.thresholded(job.settings.cutoffs).onto(sentences))


@lru_cache(maxsize=1)
def _loaded(tagger: Tagger, _name: str, device: str) -> Tagger:
    """Load a model once for all of a worker's shares. Equal models may differ in their splitter."""
    loaded = tagger.loaded(device)
    gc.freeze()  # or each collection would visit all of torch's objects again
    return loaded
