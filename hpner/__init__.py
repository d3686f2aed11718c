"""High-precision named-entity recognition.

Each function imports what it needs when called, so `import hpner` loads neither torch nor
streamlit.
"""

import warnings
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from hpner.errors import InputError

if TYPE_CHECKING:
    from hpner.corpus.sentences import Sentence
    from hpner.workflows.score import Labelled
    from hpner.workflows.tagger import Tagger

__all__ = ["InputError", "load", "read", "score", "train"]


def read(path: str | Path, encoding: str | None = None) -> "list[Sentence]":
    """The sentences of a corpus file or a brat folder, each with `tokens` and `mentions`."""
    from hpner.corpus.files import read_file

    return read_file(Path(path).expanduser(), encoding)


def train(
    corpus: str | Path,
    model: str = "crf",
    *,
    out: str | Path | None = None,
    overwrite: bool = False,
    encoding: str | None = None,
    vectors: str | Path | None = None,
    init: str | Path | None = None,
    templates: str | Path | None = None,
    cost: Mapping[str, float] | None = None,
    other_cost: float = 1.0,
    missed_cost: float = 0.0,
    **more: Any,
) -> "Tagger":
    """`more` takes the command's other options, such as `epochs` and `piece_length`."""
    from hpner.corpus.folders import Corpus
    from hpner.models.settings import costs_for
    from hpner.workflows import train as workflow
    from hpner.workflows.options import Options, read_templates
    from hpner.workflows.runs import Run
    from hpner.workflows.tagger import Tagger

    more |= {name: str(path) for name, path in (("vectors", vectors), ("init", init)) if path}
    more["templates"] = None if templates is None else read_templates(templates)
    options = Options(model, costs=costs_for(cost, other_cost, missed_cost), **more)
    run = Run.prepare(Corpus.open(Path(corpus).expanduser(), encoding), options)
    if out is None:
        return Tagger(workflow.train(run))
    return Tagger(workflow.train_into(Path(out).expanduser(), run, overwrite=overwrite))


def load(model: str | Path, device: str = "auto") -> "Tagger":
    """`model` is a checkpoint folder or the name of a shipped model."""
    from hpner.workflows.tagger import Tagger

    return Tagger.load(model, device)


def score(
    gold: "str | Path | Iterable[Sentence | dict[str, Any]]",
    predictions: "str | Path | Iterable[Sentence | dict[str, Any]]",
) -> dict[str, Any]:
    """What `hpner score --json` prints. A side is a path, or what `read` or `tag` returned."""
    from hpner.workflows import score as workflow

    scores = workflow.score(_labelled("gold", gold), _labelled("predictions", predictions))
    if scores.warning:
        warnings.warn(scores.warning, stacklevel=2)
    return scores.as_json()


def _labelled(name: str, side: "str | Path | Iterable[Sentence | dict[str, Any]]") -> "Labelled":
    from hpner.corpus.jsonl import from_record
    from hpner.corpus.sentences import Sentence
    from hpner.workflows.score import Labelled

    if isinstance(side, str | Path):
        return Labelled(str(side), read(side))
    return Labelled(name, [s if isinstance(s, Sentence) else from_record(s) for s in side])
