"""Groups of options that several commands take. A group is a function of its options."""

import functools
import inspect
from collections.abc import Callable
from contextlib import suppress
from typing import Annotated, Any

from hpner.cli.shared.options import Vectors, by_type, option
from hpner.cli.shared.output import say
from hpner.corpus.reading.options import Fragments, Offsets, Overlaps, ReadOptions
from hpner.decoding.costs import Costs
from hpner.system.errors import InputError
from hpner.training import options as training

_ABOUT_FORMAT = "The input's format, such as conllu. By default, its content says."
_ABOUT_KEYS = "Which keys or columns hold what, as in text=body,spans=found."
_ABOUT_L2 = f"feature-crf's penalty. By default, {training.DEFAULT_L2}."
_ABOUT_DROPOUT = f"The share of features hidden. By default, {training.DEFAULT_DROPOUT}."
_ABOUT_TEMPLATES = f"Feature templates, or {', '.join(training.TEMPLATE_SETS)}."
_ABOUT_MEMORY = f"A feature model's limit. By default, {training.DEFAULT_MEMORY:g}."


def with_groups(command: Callable[..., None]) -> Callable[..., None]:
    """Put a group's options in the place of each parameter that is `Annotated[..., group]`.

    The command gets what the group's function returns for them.
    """
    groups = {}
    shown: list[inspect.Parameter] = []
    for name, parameter in inspect.signature(command).parameters.items():
        marker = getattr(parameter.annotation, "__metadata__", [None])[0]
        if inspect.isfunction(marker):
            groups[name] = marker
            shown += inspect.signature(marker).parameters.values()
        else:
            shown.append(parameter)

    @functools.wraps(command)
    def run(**given: Any) -> None:
        for name, group in groups.items():
            values = {each: given.pop(each) for each in inspect.signature(group).parameters}
            given[name] = group(**values)
        command(**given)

    signature = inspect.Signature([each.replace(kind=each.KEYWORD_ONLY) for each in shown])
    vars(run)["__signature__"] = signature
    run.__annotations__ = {each.name: each.annotation for each in shown}
    return run


def _reading(
    encoding: Annotated[str | None, option("The input's encoding, such as cp1252.", "NAME")] = None,
    labels: Annotated[str | None, option("The names of integer tags, in order.", "O,B-X,…")] = None,
    tag_column: Annotated[int | None, option("Which column holds the tags, from 1.")] = None,
    overlaps: Annotated[Overlaps | None, option("Which of overlapping mentions to keep.")] = None,
    fragments: Annotated[Fragments | None, option("How to keep a discontinuous mention.")] = None,
    annotator: Annotated[str | None, option("Whose work to keep.", "NAME|first|last")] = None,
    offsets: Annotated[Offsets | None, option("What offsets count, if unclear.")] = None,
    format: Annotated[str | None, option(_ABOUT_FORMAT, "NAME")] = None,
    keys: Annotated[str | None, option(_ABOUT_KEYS, "PART=KEY,…")] = None,
) -> ReadOptions:
    names = None if labels is None else tuple(labels.split(","))
    say_once = functools.cache(say)  # a file may be read twice
    given = (encoding, names, tag_column, overlaps, fragments, annotator, offsets, format, keys)
    return ReadOptions(*given, hear=lambda note: say_once(str(note)))


def parsed_costs(
    cost: Annotated[
        list[str] | None, option("The cost of a false mention of one type, 1 to 8.", "TYPE=COST")
    ] = None,
    other_cost: Annotated[float, option("The cost of other errors, 0.0001 to 1.")] = 1.0,
    missed_cost: Annotated[float, option("Extra cost of a missed target mention, 0 to 8.")] = 0.0,
) -> Costs | None:
    from hpner.models.settings import costs_for  # a command that takes no costs needs no model

    targets = by_type("--cost", cost)
    if "" in targets:
        raise InputError("--cost names its type, as in --cost ORG=3")
    return costs_for(targets, other_cost, missed_cost)


def _method(
    vectors: Vectors = None,
    backbone: Annotated[
        str | None, option("A transformer, in place of word vectors.", "HUB_NAME|FOLDER")
    ] = None,
    fine_tune: Annotated[
        bool | None, option("Train the backbone. The best recipe does on a GPU or a small corpus.")
    ] = None,
    init: Annotated[str | None, option("A model to start from.", "MODEL")] = None,
    piece_length: Annotated[
        float | None, option("Structure regularization: train on pieces of about so many tokens.")
    ] = None,
    rich_edges: Annotated[
        bool | None, option("Join each feature to pairs of tags too. Off by default.")
    ] = None,
    trainer: Annotated[
        str | None, option("feature-crf: sgd or lbfgs. perceptron: averaged or plain.", "NAME")
    ] = None,
    l2: Annotated[str | None, option(_ABOUT_L2, "NUMBER|cv")] = None,
    dropout: Annotated[float | None, option(_ABOUT_DROPOUT)] = None,
) -> dict[str, Any]:
    given: dict[str, Any] = {"vectors": vectors, "backbone": backbone, "init": init}
    given |= {"fine_tune": fine_tune, "piece_length": piece_length, "l2": l2}
    given |= {"rich_edges": rich_edges, "trainer": trainer, "dropout": dropout}
    with suppress(ValueError):  # it may be "cv", and `Options` refuses any other word
        given["l2"] = float(l2 or "")
    return given


def _features(
    templates: Annotated[str | None, option(_ABOUT_TEMPLATES, "FILE|NAME")] = None,
    memory: Annotated[float | None, option(_ABOUT_MEMORY, "GB")] = None,
) -> dict[str, Any]:
    parsed = None if templates is None else training.read_templates(templates)
    return {"templates": parsed, "memory": memory}


Reading = Annotated[ReadOptions, _reading]
GivenCosts = Annotated[Costs | None, parsed_costs]
Method = Annotated[dict[str, Any], _method]  # this and the next are fields of `Options`
Features = Annotated[dict[str, Any], _features]
