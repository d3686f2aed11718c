"""Training a small model on the corpus and on varied copies of it that a teacher labels."""

import shutil
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from hpner.corpus.splits import Corpus
from hpner.corpus.variation import varied
from hpner.decoding.costs import Costs
from hpner.evaluation.mention_cache import cached_mentions
from hpner.models.catalog import locate_unexported
from hpner.models.folders import reserved
from hpner.models.kinds.checkpoint import Checkpoint
from hpner.models.model import Model
from hpner.models.settings import Settings
from hpner.models.tagger import Tagger
from hpner.networks.storage import checkpoints
from hpner.system import cache
from hpner.system.errors import InputError, check_range
from hpner.text.mention_table import MentionTable
from hpner.text.passages import chunks
from hpner.text.seen import hashes
from hpner.text.sentences import Sentence, fingerprint
from hpner.training import sweep
from hpner.training.options import COPIES_RANGE, Options
from hpner.training.runs import Data, Run
from hpner.training.train import Watcher, train_into

_SHARES = (0.7, 0.9)  # of the time, by the end of the labelling and of the first stage
_LEAST_SCORE = 0.5


def prepare(corpus: Corpus, options: Options) -> Run:
    """Unless it is given other vectors, a student takes those of the shipped `distilled`."""
    if options.vectors or options.init:
        return Run.prepare(corpus, options)
    return Run(Data.of(corpus), options, checkpoints.shipped_vectors("distilled"))


def distill(
    teacher: str | Path,
    corpus: Corpus,
    student: Run,
    copies: int,
    out: Path,
    watcher: Watcher,
    *,
    overwrite: bool = False,
) -> Checkpoint:
    check_range("the number of copies", copies, COPIES_RANGE)
    check_range("the epochs", student.options.passes, (2, 10**6))
    located, data = locate_unexported(teacher), student.data
    if lacking := sorted(set(data.types) - set(located.abilities.types)):
        raise InputError.at(teacher, None, f"it does not tag {lacking[0]}, so it cannot teach it")
    if located.abilities.templates:
        cause = "it is or holds a feature model, which cannot teach; take a neural teacher"
        raise InputError.at(teacher, None, cause)
    with reserved(out, Checkpoint, overwrite=overwrite):
        text = list(varied(data.train, copies, student.options.seed))
        watcher.noted(f"The teacher labels {len(text):,} varied sentences")
        labelled: list[Sentence] = []
        for chunk in _labelled(located, text, data.types, student.options.device):
            labelled += chunk
            watcher.advanced(_SHARES[0] * len(labelled) / len(text))
        mixed = replace(data, train=[*data.train, *_unseen(labelled, corpus, data)])
        return _in_two_stages(student, mixed, out, watcher, overwrite=overwrite)


def _in_two_stages(
    student: Run, mixed: Data, out: Path, watcher: Watcher, *, overwrite: bool
) -> Checkpoint:
    """Varied text is unlike real text, so the student ends on the corpus alone, with the costs."""
    options, half = student.options, student.options.passes // 2
    neutral = replace(options, epochs=half, costs=Costs(mixed.types[0]))
    first = Run(mixed, neutral, student.start)
    folder = out / f".stage-{first.key[:12]}"
    if not sweep.is_finished(folder, first):
        train_into(folder, first, watcher.within(*_SHARES[:2]))
    rest = replace(options, epochs=options.passes - half, vectors=None)
    second = Run(student.data, rest, checkpoints.read(folder))
    later = replace(
        watcher.within(_SHARES[1], 1),
        started=Watcher().started,
        finished_pass=lambda own: watcher.finished_pass(replace(own, epoch=half + own.epoch)),
    )
    checkpoint = train_into(out, second, later, overwrite=overwrite)
    shutil.rmtree(folder)
    return checkpoint


def _labelled(
    teacher: Model, text: Sequence[Sentence], types: Sequence[str], device: str
) -> Iterator[list[Sentence]]:
    """Each chunk's labels are cached, so a run that is stopped goes on from there."""
    tagger = Tagger("teacher", teacher).loaded(device)
    others = tuple(type_ for type_ in tagger.types if type_ not in types)
    settings = Settings(dict.fromkeys(types, _LEAST_SCORE), left_out=others)

    def labels(chunk: list[Sentence]) -> MentionTable:
        found = MentionTable.of(list(tagger.tag_sentences(chunk, settings)))
        return replace(found, score=np.full(len(found), np.nan))

    for chunk in chunks(text):
        path = cache.path_for("labels", teacher.identity, types, fingerprint(chunk), _LEAST_SCORE)
        yield cached_mentions(path, partial(labels, chunk)).onto(chunk)


def _unseen(sentences: Sequence[Sentence], corpus: Corpus, data: Data) -> list[Sentence]:
    """A swap can spell a dev or test sentence by chance, and stock lines recur in every split."""
    test = data.test_of(corpus) if "test" in corpus.files else []
    held_out = [sentence.tokens for sentence in (*data.dev, *test)]
    is_held_out = np.isin(hashes(s.tokens for s in sentences), hashes(held_out))
    return [s for s, is_out in zip(sentences, is_held_out, strict=True) if not is_out]
