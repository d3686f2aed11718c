"""Training a small model on the corpus, and on other text that a teacher labels."""

import random
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, compress, count
from pathlib import Path

import numpy as np

from hpner.corpus.held_out import apart_from
from hpner.corpus.inputs.unlabelled import read_unlabelled
from hpner.corpus.name_swaps import varied
from hpner.models.catalog import locate_unexported
from hpner.models.folders import reserved
from hpner.models.kinds.checkpoint import Checkpoint
from hpner.models.model import Model
from hpner.models.renaming import renamed
from hpner.system.errors import InputError
from hpner.text.mention_table import MentionTable
from hpner.text.passages import alone, chunks, passages
from hpner.text.seen import hashes
from hpner.text.sentences import Sentence
from hpner.text.tokens import token_counts
from hpner.training import duration
from hpner.training.one_model import train_into
from hpner.training.request import Request, Watcher
from hpner.training.runs import Data, Run
from hpner.training.teaching import Teacher

_RECASED_SHARE = 0.08  # of the passages, for lower case and again for capitals
_ALONE_SHARE = 0.1


def distill(request: Request, student: Run, out: Path, watcher: Watcher) -> Checkpoint:
    """Have the teacher label text, and train the student on that and on the corpus."""
    data, options = student.data, student.options
    teacher = Teacher(_teaching_model(request, data), data.types, options.device)
    with reserved(out, Checkpoint, overwrite=request.overwrite):
        parts = text_to_label(request, data)
        text = list(chain.from_iterable(parts))
        tokens = int(token_counts(text).sum())
        labelling = teacher.seconds_for(parts)
        seconds = labelling + sum(duration.estimate(student, tokens))
        watcher.noted(f"The teacher labels {tokens:,} tokens. {duration.worded(seconds)}")
        labels = teacher.labels(parts, watcher.within(0, labelling / seconds).advanced)
        del teacher  # a large one would hold its memory while the student trains
        text = labels.where(labels.score > 0.5).without_overlaps().onto(text)

        gold = MentionTable.of(data.train)
        certain = replace(gold, score=np.ones(len(gold)))
        mixed = replace(
            data,
            train=[*_in_varied_forms(text, options.seed), *data.train],
            soft_labels=MentionTable.end_to_end([labels, certain], [len(text), len(data.train)]),
        )
        run = replace(student, data=mixed).with_options(max_width=data.widest_segment)
        watcher = watcher.within(labelling / seconds, 1)
        return train_into(out, run, watcher, overwrite=request.overwrite)


def text_to_label(request: Request, data: Data) -> list[list[Sentence]]:
    """Give the corpus, its varied copies and the user's text in chunks, without dev or test.

    A swap can spell a held-out sentence by chance, stock lines recur, and the text may hold any.
    """
    corpus = request.corpus
    test = data.test_of(corpus) if "test" in corpus.files else []
    held_out = [*data.dev, *test]
    taken = hashes(sentence.tokens for sentence in held_out)
    copies = varied(data.train, request.copies, request.options.seed)
    encoding = corpus.options.encoding if corpus.options else None
    files = (read_unlabelled(file, data.splitter, encoding) for file in request.text)
    numbers = count(-1, -1)  # of documents, and so unlike any of the corpus's
    parts: list[list[Sentence]] = []
    # Each source has chunks of its own, whose cached labels outlast a change of another.
    for source in ([data.train], [copies], files):
        numbered = zip(chain.from_iterable(map(passages, source)), numbers, strict=False)
        text = [Sentence(s.tokens, document=n) for passage, n in numbered for s in passage]
        if source is files:  # which may hold the same documents, split in another way
            text = apart_from(held_out, text)
        is_free = ~np.isin(hashes(sentence.tokens for sentence in text), taken)
        parts += chunks(compress(text, is_free))
    return parts


def _teaching_model(request: Request, data: Data) -> Model:
    teacher = renamed(locate_unexported(request.teacher), request.teacher_renames)
    lacking = set(data.types) - set(teacher.abilities.types)
    if not teacher.abilities.can_tag:
        cause = "it holds predictions, so it cannot label new text"
    elif lacking:
        cause = f"it does not tag {min(lacking)}, so it cannot teach it; --map renames its types"
    elif teacher.abilities.templates:
        cause = "it is or holds a feature model, which cannot teach; take a neural teacher"
    else:
        return teacher
    raise InputError.at(request.teacher, None, cause)


def _in_varied_forms(text: Sequence[Sentence], seed: int) -> Iterator[Sentence]:
    """Put some passages in lower case or in capitals, and part some into lone sentences."""
    generator = random.Random(seed)
    shares = (_RECASED_SHARE, _RECASED_SHARE, 1 - 2 * _RECASED_SHARE)
    for passage in passages(text):
        [recase] = generator.choices((str.lower, str.upper, str), shares)
        recased = [replace(s, tokens=tuple(map(recase, s.tokens))) for s in passage]
        yield from alone(recased) if generator.random() < _ALONE_SHARE else recased
