"""Groups of options that several commands take, each written once."""

import functools
import inspect
from collections.abc import Callable
from contextlib import suppress
from typing import Annotated, Any

import typer

from hpner.cli.common import Vectors, say
from hpner.corpus.reading.options import Fragments, Offsets, Overlaps, ReadOptions
from hpner.training.options import (
    DEFAULT_DROPOUT,
    DEFAULT_L2,
    DEFAULT_MEMORY,
    TEMPLATE_SETS,
    read_templates,
)

Command = Callable[..., None]


def taking(bundle: Callable[..., object]) -> Callable[[Command], Command]:
    """The command gains the bundle's options, and gets its result under the bundle's name."""
    own = inspect.signature(bundle).parameters

    def extended(command: Command) -> Command:
        @functools.wraps(command)
        def run(**given: Any) -> None:
            result = bundle(**{name: given.pop(name) for name in own})
            command(**given, **{bundle.__name__: result})

        kept = [
            p for p in inspect.signature(command).parameters.values() if p.name != bundle.__name__
        ]
        every = [p.replace(kind=p.KEYWORD_ONLY) for p in (*kept, *own.values())]
        vars(run)["__signature__"] = inspect.Signature(every)
        run.__annotations__ = {p.name: p.annotation for p in every}
        return run

    return extended


def _option(about: str, metavar: str | None = None) -> Any:
    return typer.Option(help=about, metavar=metavar)


def reading(
    encoding: Annotated[
        str | None, _option("The input's encoding, such as cp1252.", "NAME")
    ] = None,
    labels: Annotated[
        str | None, _option("The names of integer tags, in order.", "O,B-X,…")
    ] = None,
    tag_column: Annotated[int | None, _option("Which column holds the tags, from 1.")] = None,
    overlaps: Annotated[Overlaps | None, _option("Which of overlapping mentions to keep.")] = None,
    fragments: Annotated[Fragments | None, _option("How to keep a discontinuous mention.")] = None,
    annotator: Annotated[str | None, _option("Whose work to keep.", "NAME|first|last")] = None,
    offsets: Annotated[Offsets | None, _option("What offsets count, if unclear.")] = None,
) -> ReadOptions:
    names = None if labels is None else tuple(labels.split(","))
    said = functools.cache(say)  # a file may be read twice
    return ReadOptions(
        encoding, names, tag_column, overlaps, fragments, annotator, offsets, lambda n: said(str(n))
    )


def start(
    vectors: Vectors = None,
    backbone: Annotated[
        str | None, _option("A transformer, in place of word vectors.", "HUB_NAME|FOLDER")
    ] = None,
    fine_tune: Annotated[
        bool, typer.Option("--fine-tune", help="Train the backbone too. Best on a GPU.")
    ] = False,
    init: Annotated[str | None, _option("A model to start from.", "MODEL")] = None,
) -> dict[str, Any]:
    return {"vectors": vectors, "backbone": backbone, "fine_tune": fine_tune or None, "init": init}


def features(
    templates: Annotated[
        str | None, _option(f"Feature templates, or {', '.join(TEMPLATE_SETS)}.", "FILE|NAME")
    ] = None,
    memory: Annotated[
        float | None, _option(f"A feature model's limit. By default, {DEFAULT_MEMORY:g}.", "GB")
    ] = None,
) -> dict[str, Any]:
    return {"templates": None if templates is None else read_templates(templates), "memory": memory}


def method(
    piece_length: Annotated[
        float | None, _option("Structure regularization: train on pieces of about so many tokens.")
    ] = None,
    rich_edges: Annotated[
        bool | None, _option("Join each feature to pairs of tags too. Off by default.")
    ] = None,
    trainer: Annotated[
        str | None, _option("feature-crf: sgd or lbfgs. perceptron: averaged or plain.", "NAME")
    ] = None,
    l2: Annotated[
        str | None, _option(f"feature-crf's penalty. By default, {DEFAULT_L2}.", "NUMBER|cv")
    ] = None,
    dropout: Annotated[
        float | None, _option(f"The share of features hidden. By default, {DEFAULT_DROPOUT}.")
    ] = None,
) -> dict[str, Any]:
    chosen = {
        "piece_length": piece_length,
        "rich_edges": rich_edges,
        "trainer": trainer,
        "dropout": dropout,
    }
    with suppress(ValueError):
        return chosen | {"l2": float(l2 or "")}
    return chosen | {"l2": l2}
