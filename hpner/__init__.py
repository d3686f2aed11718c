"""High-precision named-entity recognition.

Each function imports what it needs when called, so `import hpner` loads neither torch nor
streamlit.
"""

import warnings
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from hpner.errors import InputError

if TYPE_CHECKING:
    from hpner.corpus.sentences import Sentence
    from hpner.workflows.score import Labelled
    from hpner.workflows.tagger import Tagger

__all__ = ["InputError", "load", "read", "score", "train"]


def read(path: str | Path, encoding: str | None = None) -> "list[Sentence]":
    """The sentences of a column or JSON Lines file, each with `tokens` and `mentions`."""
    from hpner.corpus.files import read_file

    return read_file(Path(path).expanduser(), encoding)


def train(
    corpus: str | Path,
    model: str = "crf",
    *,
    out: str | Path | None = None,
    overwrite: bool = False,
    encoding: str | None = None,
    **options: Any,
) -> "Tagger":
    """`options` are `epochs`, `seed`, `device`, `vectors`, `init` and `max_width`."""
    from hpner.corpus.folders import Corpus
    from hpner.store.checkpoints import prepare_destination
    from hpner.workflows import train as workflow
    from hpner.workflows.tagger import Tagger

    if out is not None:
        prepare_destination(Path(out).expanduser(), overwrite=overwrite)
    opened = Corpus.open(Path(corpus).expanduser(), encoding)
    tagger = Tagger(workflow.train(opened, workflow.Options(model, **options)))
    if out is not None:
        tagger.save(out, overwrite=overwrite)
    return tagger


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
