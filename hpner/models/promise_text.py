"""A promise in plain words, for the command, the page and the exported tagger's card."""

from collections.abc import Iterable, Iterator

from hpner.models import verified_text
from hpner.models.point import (
    BLOCK_SENTENCES,
    FEWEST_DOCUMENTS,
    AnyPoint,
    Choice,
    Evidence,
    Kept,
    Point,
    TypePromise,
)
from hpner.models.promise_phrases import confidence, outcome, percent
from hpner.models.verified_point import VerifiedPoint
from hpner.system.errors import counted, in_words, printable

_LOWEST_OFFER = 0.1
_ABOUT_BLOCKS = (
    f"This text marks no documents, so about {BLOCK_SENTENCES} sentences in a row count as one."
)


def about_types(point: AnyPoint) -> list[str]:
    """Say what is promised of each type, and what to try where nothing is."""
    if isinstance(point, VerifiedPoint):
        return [verified_text.about_type(point, type_) for type_ in point.promises]
    return [" ".join([about_type(point, t), *_advice(point, t)]) for t in point.promises]


def _advice(point: Point, type_: str) -> list[str]:
    promise = point.promises[type_]
    if promise.promised or promise.data_needed or not promise.has_mentions:
        return []
    is_fixed = point.evidence.forms == ("predictions",)
    return ["Try a better system." if is_fixed else "Try a better model, or higher costs."]


def about_type(point: Point, type_: str) -> str:
    promise = point.promises[type_]
    measured_on = "on names that training never held" if point.on == "new-names" else ""
    parts = [outcome(point, type_, measured_on)]
    if promise.promised:
        parts += _about_figures(promise, promise.promised, point)
    else:
        parts += _about_failure(promise, type_, point)
    return " ".join(parts)


def _about_figures(promise: TypePromise, choice: Choice, point: Point) -> Iterator[str]:
    figures = f"precision {percent(choice.precision)} and recall {percent(choice.recall)}"
    if promise.as_text:
        typed = f"{percent(promise.as_text.precision)} and {percent(promise.as_text.recall)}"
        figures += f" ({typed} when typed as raw text)"
    yield f"On the tuning text that gave {figures}."
    if promise.rests_on:
        documents = counted(promise.rests_on.documents, "document")
        yield f"It rests on {_mentions_and_names(promise.rests_on)}, in {documents}."
    new = promise.new_names
    if point.on == "new-names":
        yield "The tagger also finds names that it was trained on, with no promise."
    elif new and new.precision is not None:
        scored = f"{percent(new.precision)} precision ({_mentions_and_names(new)})"
        yield f"Names that training never held had {scored}."
    elif new:
        yield "Training held every one of those names, so this says nothing of new ones."


def _about_failure(promise: TypePromise, type_: str, point: Point) -> Iterator[str]:
    evidence = point.evidence
    if not promise.has_mentions:
        which = f"new name of {type_}" if point.on == "new-names" else type_
        yield f"The text holds no {which}, or the model finds none in it."
        return
    documents = promise.rests_on.documents if promise.rests_on else evidence.documents
    if documents < FEWEST_DOCUMENTS:
        needed = f"A promise needs mentions in {FEWEST_DOCUMENTS} documents or more"
        yield f"{needed}, and these are in {documents}."
        yield from _about_few_documents(evidence)
    elif promise.highest and promise.highest >= _LOWEST_OFFER:
        yield f"About {percent(promise.highest)} could be promised."
    else:
        yield "Its mentions are too few, too often wrong, or mostly in one document."
    if promise.data_needed:
        more = f"{promise.data_needed:.3g} times as much labelled text"
        count = f"{round(promise.data_needed * evidence.documents):,} documents"
        wanted = percent(promise.wanted)
        yield f"If this text's figures held, {wanted} would take about {more}, {count}."
    else:
        yield "More labelled text is unlikely to help."


def _about_few_documents(evidence: Evidence) -> Iterator[str]:
    if not evidence.marks_documents:
        yield _ABOUT_BLOCKS
    elif evidence.documents == 1:
        yield (
            "This file is marked as one document. If it holds many, give each its own record or "
            "-DOCSTART- line, or take its one -DOCSTART- line out."
        )


def _mentions_and_names(kept: Kept) -> str:
    return f"{counted(kept.mentions, 'mention')} of {counted(kept.names, 'distinct name')}"


def about_others(point: AnyPoint, types: Iterable[str]) -> str | None:
    """Say which of the model's `types` it tags with no promise."""
    others = [t for t in types if t not in (*point.promises, *point.settings.left_out)]
    return f"It also tags {in_words(others)}, with no promise." if others else None


def about_cover(point: AnyPoint) -> str:
    if isinstance(point, VerifiedPoint):
        return verified_text.about_cover(point)
    evidence = point.evidence
    size = f"{counted(evidence.documents, 'document')}, {counted(evidence.sentences, 'sentence')}"
    parts = [
        f"A promise holds with {confidence(point)}, on text like {evidence.name}",
        f"({size}) that is labelled as it is.",
        "It says nothing of text from another source, time or subject; a review of that text does.",
    ]
    if evidence.forms == ("tokens",):
        parts.append("This model cannot tag raw text, so it was measured on the tokens alone.")
    if point.chosen_among > 1:
        parts.append(f"It allows for a choice among {point.chosen_among} models on that text.")
    if not evidence.marks_documents:
        parts.append(_ABOUT_BLOCKS)
    if not point.settings.alone:
        parts.append("Give the tagger whole documents, as it had here.")
    if evidence.copies:
        parts.append(f"Left out as copies: {counted(evidence.copies, 'sentence')}.")
    if evidence.trained_on is None:
        parts.append(
            "What this model was trained on is not known here; make sure it was other text."
        )
    if evidence.sentences_left_out:
        left_out = counted(evidence.sentences_left_out, "sentence")
        if evidence.trained_on is not None:
            left_out += f", with {counted(evidence.trained_on, 'whole document')}"
        parts.append(f"Left out because it was trained on them: {left_out}.")
    return " ".join(parts)


def warning(point: AnyPoint) -> str | None:
    if isinstance(point, VerifiedPoint):
        return verified_text.warning(point)
    if not point.evidence.is_dev:
        return None
    return (
        "This holds the model's dev text. The promise is void if you chose the model or its costs "
        "by it; tune on the test split, or on a fresh labelled file."
    )


def card(point: AnyPoint, usage: str) -> str:
    """Write an export's card, in plain text so that no type's or file's name is read as markup."""
    settings = point.settings
    lines = [f"{point.model}, exported by hpner", "", *about_types(point)]
    for type_, cutoff in settings.cutoffs.items():
        if type_ not in point.promises:
            fate = f"threshold {cutoff:g}" if cutoff <= 1 else "left out"
            lines.append(f"{type_}: {fate}.")
    if settings.costs:
        values = ", ".join(f"{value:g}" for value in settings.costs.values)
        lines.append(f"Costs for {settings.costs.target}: {values}.")
    if settings.o_bias:
        lines.append(f"O bias: {settings.o_bias:g}.")
    lines += ["Nothing is promised of any other type.", "", about_cover(point)]
    lines += filter(None, [warning(point)])
    return "\n".join([*map(printable, lines), "", usage, ""])
