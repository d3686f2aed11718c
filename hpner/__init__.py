"""High-precision named-entity recognition.

Each function imports what it needs when called, so `import hpner` loads neither torch nor
streamlit.
"""

import warnings
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from hpner.system import locations
from hpner.system.errors import InputError, printable

if TYPE_CHECKING:
    from hpner.corpus.reading.options import ReadOptions
    from hpner.corpus.reading.source_file import Role
    from hpner.evaluation.measures.pairing import Labelled
    from hpner.models.point import Subject
    from hpner.models.tagger import Tagger
    from hpner.text.sentences import Sentence

__all__ = ["InputError", "load", "read", "score", "train", "tune"]


def read(path: str | Path, encoding: str | None = None, **options: Any) -> "list[Sentence]":
    """A corpus file's or brat folder's sentences. `options` are the commands', such as `labels`."""
    from hpner.corpus.files import read_file

    return read_file(_path(path), _reading(options | {"encoding": encoding}))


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
) -> "Tagger":
    """`more` takes the command's other options, such as `epochs` and `piece_length`."""
    from hpner.corpus.reading.options import OPTION_NAMES
    from hpner.corpus.splits import Corpus
    from hpner.models.kinds.checkpoint import Checkpoint
    from hpner.models.settings import costs_for
    from hpner.models.tagger import Tagger
    from hpner.training import train as workflow
    from hpner.training.ensembles import train_best
    from hpner.training.options import BEST, options_for, read_templates
    from hpner.training.runs import Run

    reading = _reading({name: more.pop(name) for name in OPTION_NAMES if name in more})
    starts = {"vectors": vectors, "backbone": backbone, "init": init}
    more |= {name: str(path) for name, path in starts.items() if path}
    more["templates"] = None if templates is None else read_templates(templates)
    options = options_for(model, costs=costs_for(cost, other_cost, missed_cost), **more)
    if model == BEST and out is None:
        raise InputError("the best recipe saves its members as it goes; give it a folder as out")
    run = Run.prepare(opened := Corpus.open(_path(corpus), reading), options)
    if out is None:
        trained = workflow.train(run)
        return Tagger(model, Checkpoint(trained.pack().card, None, trained))
    folder = locations.user_path(out)
    if model != BEST:
        return Tagger(model, workflow.train_into(folder, run, overwrite=overwrite))
    train_best(opened, run, folder, workflow.Watcher(), overwrite=overwrite)
    return load(folder, options.device)


def load(
    model: str | Path, device: str = "auto", *, types: Mapping[str, str | None] | None = None
) -> "Tagger":
    """A checkpoint or a Hugging Face model, whose types `types` renames, or drops with None."""
    from hpner.models.catalog import locate

    return locate(model, types).loaded(device)


def tune(
    model: str | Path,
    labelled: str | Path,
    precision: float | Mapping[str, float],
    *,
    type: str | Sequence[str] = (),
    confidence: float = 0.9,
    on: "Subject" = "mentions",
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
    """What `hpner tune` prints. With `out`, it exports a tagger, or fails if none is promised."""
    from hpner.evaluation import tune_files
    from hpner.models import promise_text
    from hpner.models.settings import costs_for

    only = [type] if isinstance(type, str) else list(type or ())
    costs = costs_for(cost, other_cost, missed_cost)
    request = tune_files.Request(
        str(model),
        _path(labelled),
        precision,
        only,
        confidence,
        costs,
        o_bias,
        types or {},
        device,
        on,
    )
    folder = None if out is None else locations.user_path(out)
    point, _ = tune_files.tune(request, _reading(options), folder, overwrite=overwrite)
    if warning := promise_text.warning(point):
        _warn(warning, stacklevel=2)
    return tune_files.as_json(point)


def score(
    gold: "str | Path | Iterable[Sentence | dict[str, Any]]",
    predictions: "str | Path | Iterable[Sentence | dict[str, Any]]",
    **options: Any,
) -> dict[str, Any]:
    """What `hpner score --json` prints. A side is a path, or what `read` or `tag` returned."""
    from hpner.evaluation import score as workflow

    reference = _labelled("reference", gold, options)
    scores = workflow.score(
        reference, _labelled("predictions", predictions, options | {"tag_column": None})
    )
    if scores.paired.warning:
        _warn(scores.paired.warning, stacklevel=2)
    return scores.as_json()


def _warn(message: str, stacklevel: int) -> None:
    """Warn as `warnings.warn` would in the caller's place, with control characters escaped."""
    warnings.warn(printable(message), stacklevel=stacklevel + 1)


def _path(given: str | Path) -> Path:
    from hpner.corpus.catalog import corpus_path

    return corpus_path(given)


def _reading(options: dict[str, Any]) -> "ReadOptions":
    from hpner.corpus.reading.options import ReadOptions

    return ReadOptions(**options, hear=lambda note: _warn(str(note), stacklevel=4))


def _labelled(
    role: "Role", side: "str | Path | Iterable[Sentence | dict[str, Any]]", options: dict[str, Any]
) -> "Labelled":
    from hpner.corpus.files import read_file
    from hpner.corpus.formats.records import read_records
    from hpner.corpus.reading.source_file import SourceFile
    from hpner.evaluation.measures.pairing import Labelled
    from hpner.text.sentences import Sentence

    if isinstance(side, str | Path):
        return Labelled(str(side), read_file(_path(side), _reading(options), role))
    name, items = "gold" if role == "reference" else role, list(side)
    if sentences := [item for item in items if isinstance(item, Sentence)]:
        if len(sentences) < len(items):
            raise InputError(f"the {name} mix sentences from read() with records; give one kind")
        return Labelled(name, sentences)
    return Labelled(
        name, [*read_records(SourceFile(Path(name), _reading(options), role), enumerate(items, 1))]
    )
