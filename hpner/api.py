"""The functions of `import hpner`. Each imports its own needs, so that reading starts quickly."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from hpner.corpus.catalog import corpus_path
from hpner.corpus.files import read_file
from hpner.corpus.reading.collector import collector_paused
from hpner.corpus.reading.options import OPTION_NAMES, ReadOptions
from hpner.system.errors import InputError, printable
from hpner.system.locations import user_path
from hpner.system.spinning import limit_spinning
from hpner.text.sentences import Sentence

if TYPE_CHECKING:
    from hpner.evaluation.score import Side
    from hpner.models.point import Subject
    from hpner.models.tagger import Tagger
    from hpner.models.verified_point import Unit
    from hpner.text.documents import GivenTexts


def read(path: str | Path, encoding: str | None = None, **options: Any) -> list[Sentence]:
    """Read a corpus file or a brat folder. `options` are the commands', such as `labels`."""
    return read_file(corpus_path(path), _reading(encoding=encoding, **options))


def train(
    corpus: str | Path,
    model: str = "semi-crf",
    *,
    out: str | Path | None = None,
    overwrite: bool = False,
    vectors: str | Path | None = None,
    backbone: str | Path | None = None,
    init: str | Path | None = None,
    templates: str | Path | None = None,
    cost: Mapping[str, float] | None = None,
    other_cost: float = 1.0,
    missed_cost: float = 0.0,
    **more: Any,
) -> Tagger:
    """Train a model. `more` takes the command's other options, such as `epochs`."""
    limit_spinning()

    from hpner.corpus.splits import Corpus
    from hpner.models.settings import costs_for
    from hpner.models.tagger import Tagger
    from hpner.training.options import options_for, read_templates
    from hpner.training.request import Request, goal_for

    reading = _reading(**{name: more.pop(name) for name in OPTION_NAMES if name in more})
    starts = {"vectors": vectors, "backbone": backbone, "init": init}
    more |= {name: str(path) for name, path in starts.items() if path}
    more["templates"] = None if templates is None else read_templates(templates)
    options = options_for(model, costs=costs_for(cost, other_cost, missed_cost), **more)
    opened = Corpus.open(corpus_path(corpus), reading)
    request = Request(goal_for(model), opened, options, _folder(out), overwrite)

    from hpner.training.train import train

    return Tagger(model, train(request)).loaded(options.device)


def load(
    model: str | Path, device: str = "auto", *, types: Mapping[str, str | None] | None = None
) -> Tagger:
    """Load any model. `types` renames its types, or drops them with None."""
    from hpner.models import catalog

    return catalog.locate(model, types).loaded(device)


def tune(
    model: str | Path,
    labelled: str | Path,
    precision: float | Mapping[str, float],
    *,
    type: str | Sequence[str] = (),
    confidence: float = 0.9,
    on: Subject = "mentions",
    out: str | Path | None = None,
    overwrite: bool = False,
    cost: Mapping[str, float] | None = None,
    other_cost: float = 1.0,
    missed_cost: float = 0.0,
    o_bias: float = 0.0,
    types: Mapping[str, str | None] | None = None,
    device: str = "auto",
    **options: Any,
) -> dict[str, Any]:
    """Give what `hpner tune` prints. With `out`, export a tagger, or fail if none is promised."""
    from hpner.evaluation import tune_files
    from hpner.models import promise_text
    from hpner.models.settings import costs_for

    only = _listed(type)
    costs = costs_for(cost, other_cost, missed_cost)
    path = corpus_path(labelled)
    request = tune_files.Request(
        str(model), path, precision, only, confidence, costs, o_bias, types or {}, device, on
    )
    point, _ = tune_files.tune(request, _reading(**options), _folder(out), overwrite=overwrite)
    _warn(promise_text.warning(point), stacklevel=2)
    return tune_files.as_json(point)


def verify(
    model: str | Path | Tagger,
    texts: GivenTexts,
    precision: float | Mapping[str, float],
    judge: Callable[[dict[str, Any]], bool],
    marks: int = 400,
    confidence: float = 0.9,
    per: Unit = "mention",
    seed: int | None = None,
    out: str | Path | None = None,
    *,
    tables: str | Path | None = None,
    overwrite: bool = False,
    review: str | None = None,
    type: str | Sequence[str] = (),
    cost: Mapping[str, float] | None = None,
    other_cost: float = 1.0,
    missed_cost: float = 0.0,
    o_bias: float = 0.0,
    types: Mapping[str, str | None] | None = None,
    device: str = "auto",
) -> dict[str, Any]:
    """Give what `hpner verify` prints, from `judge`'s marks on a sample of the texts' mentions.

    With `out`, export a tagger, or fail if none is promised. The kept mentions and the marks go to
    `tables`, by default OUT-tables. With a name as `review`, each mark is saved in the workspace,
    and the same call goes on from there.
    """
    from hpner.evaluation.verifying import results
    from hpner.evaluation.verifying.review import aim_for
    from hpner.evaluation.verifying.saving import Destinations
    from hpner.evaluation.verifying.texts import Texts
    from hpner.models import catalog, promise_text
    from hpner.models.settings import costs_for
    from hpner.models.tagger import Tagger
    from hpner.text.documents import documents_of
    from hpner.workspace import review_judging, review_starts

    if isinstance(model, Tagger) and types:
        raise InputError("a loaded tagger keeps its types; give `types` to hpner.load")
    tagger = model if isinstance(model, Tagger) else catalog.locate(model, types)
    tagger = tagger.to_measure_again()
    only = _listed(type)
    aim = aim_for(tagger, precision, only, marks, confidence, per)
    settings = tagger.settings_for(None, costs_for(cost, other_cost, missed_cost), o_bias)
    destinations = Destinations.of(_folder(out), _folder(tables), overwrite=overwrite)
    destinations.check()
    collection = Texts.of("the texts given in Python", documents_of(texts))
    request = review_starts.Request(tagger, settings, collection, aim, device, seed)
    finished = review_judging.judged(request, judge, review, lambda said: _warn(said, stacklevel=5))
    destinations.save(finished)
    _warn(promise_text.warning(finished.point), stacklevel=2)
    return results.as_json(finished.point, destinations.tables)


def score(
    gold: Side,
    predictions: Side,
    *,
    types: Mapping[str, str | None] | None = None,
    **options: Any,
) -> dict[str, Any]:
    """Give what `hpner score --json` prints. A side is a path, or what `read` or `tag` returned.

    `types` renames the predictions' types, or drops them with None.
    """
    with collector_paused():  # which shortens the import of numpy
        from hpner.evaluation import score as scoring

    scores = scoring.score(gold, predictions, _reading(**options), types or {})
    for warning in scores.warnings:
        _warn(warning, stacklevel=2)
    return scores.as_json()


def _warn(message: str | None, stacklevel: int) -> None:
    """Warn as `warnings.warn` would in the caller's place, with control characters escaped."""
    if message:
        warnings.warn(printable(message), stacklevel=stacklevel + 1)


def _reading(**options: Any) -> ReadOptions:
    return ReadOptions(**options, hear=lambda note: _warn(str(note), stacklevel=4))


def _folder(given: str | Path | None) -> Path | None:
    return None if given is None else user_path(given)


def _listed(types: str | Sequence[str]) -> list[str]:
    return [types] if isinstance(types, str) else list(types or ())
