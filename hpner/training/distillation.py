"""Training a small model on the corpus and on varied copies of it that a teacher labels."""

import shutil
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from hpner.corpus.name_swaps import varied
from hpner.corpus.splits import Corpus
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
from hpner.system.errors import InputError
from hpner.text.mention_table import MentionTable
from hpner.text.passages import chunks
from hpner.text.seen import hashes
from hpner.text.sentences import Sentence, fingerprint
from hpner.training import sweep
from hpner.training.one_model import train_into
from hpner.training.request import Request, Watcher, unheard
from hpner.training.runs import Data, Run

_LABELLING_ENDS = 0.7  # as a share of the whole time
_FIRST_STAGE_ENDS = 0.9
_LEAST_SCORE = 0.5


def distill(request: Request, student: Run, out: Path, watcher: Watcher) -> Checkpoint:
    """Have the teacher label varied text, and train the student on that and on the corpus."""
    data = student.data
    teacher = locate_unexported(request.teacher)
    lacking = set(data.types) - set(teacher.abilities.types)
    if lacking:
        cause = f"it does not tag {min(lacking)}, so it cannot teach it"
        raise InputError.at(request.teacher, None, cause)
    if teacher.abilities.templates:
        cause = "it is or holds a feature model, which cannot teach; take a neural teacher"
        raise InputError.at(request.teacher, None, cause)
    with reserved(out, Checkpoint, overwrite=request.overwrite):
        text = list(varied(data.train, request.copies, student.options.seed))
        watcher.noted(f"The teacher labels {len(text):,} varied sentences")
        labelled: list[Sentence] = []
        for chunk in _labelled(teacher, text, data.types, student.options.device):
            labelled += chunk
            watcher.advanced(_LABELLING_ENDS * len(labelled) / len(text))
        mixed = replace(data, train=[*data.train, *_not_held_out(labelled, request.corpus, data)])
        return _in_two_stages(student, mixed, out, watcher, overwrite=request.overwrite)


def _in_two_stages(
    student: Run, mixed: Data, out: Path, watcher: Watcher, *, overwrite: bool
) -> Checkpoint:
    """Train on the mixed text, and end with the costs on the corpus alone, which is real text."""
    half = student.options.epoch_count // 2
    first = replace(student, data=mixed).with_options(epochs=half, costs=Costs(mixed.types[0]))
    folder = out / f".stage-{first.key[:12]}"
    if not sweep.is_finished(folder, first):
        train_into(folder, first, watcher.within(_LABELLING_ENDS, _FIRST_STAGE_ENDS))

    second = student.going_on_from(checkpoints.read(folder), student.options.epoch_count - half)
    counting_on = replace(
        watcher.within(_FIRST_STAGE_ENDS, 1),
        started=unheard,
        finished_epoch=lambda done: watcher.finished_epoch(replace(done, epoch=half + done.epoch)),
    )
    checkpoint = train_into(out, second, counting_on, overwrite=overwrite)
    shutil.rmtree(folder)
    return checkpoint


def _labelled(
    teacher: Model, text: Sequence[Sentence], types: Sequence[str], device: str
) -> Iterator[list[Sentence]]:
    """Label text by the chunk. Each is cached, so a run that is stopped goes on from there."""
    tagger = Tagger("teacher", teacher).loaded(device)
    other_types = tuple(type_ for type_ in tagger.types if type_ not in types)
    settings = Settings(dict.fromkeys(types, _LEAST_SCORE), left_out=other_types)

    def labels(chunk: list[Sentence]) -> MentionTable:
        found = MentionTable.of(list(tagger.tag_sentences(chunk, settings)))
        return replace(found, score=np.full(len(found), np.nan))

    for chunk in chunks(text):
        path = cache.path_for("labels", teacher.identity, types, fingerprint(chunk), _LEAST_SCORE)
        yield cached_mentions(path, partial(labels, chunk)).onto(chunk)


def _not_held_out(sentences: Sequence[Sentence], corpus: Corpus, data: Data) -> list[Sentence]:
    """Drop dev's and test's sentences. A swap can spell one by chance, and stock lines recur."""
    test = data.test_of(corpus) if "test" in corpus.files else []
    held_out = [sentence.tokens for sentence in (*data.dev, *test)]
    is_held_out = np.isin(hashes(s.tokens for s in sentences), hashes(held_out))
    return [s for s, is_out in zip(sentences, is_held_out, strict=True) if not is_out]
