"""A promise in plain words, for the command, the page and the exported tagger's card."""

from collections.abc import Iterable

from hpner.analysis.clusters import FEWEST_DOCUMENTS
from hpner.errors import in_words
from hpner.store.points import Point, TypePromise


def about_types(point: Point) -> list[str]:
    return [
        about_type(type_, own, point.evidence.documents) for type_, own in point.promises.items()
    ]


def about_type(type_: str, own: TypePromise, documents: int) -> str:
    wanted = _percent(own.wanted)
    if choice := own.promised:
        figures = f"precision {_percent(choice.precision)} and recall {_percent(choice.recall)}"
        return (
            f"{type_}: at least {wanted} precision, at the threshold {choice.threshold:.12g}. "
            f"On the tuning text that gave {figures}."
        )
    parts = [f"{type_}: {wanted} precision cannot be promised, so the tagger leaves {type_} out."]
    if not own.has_mentions:
        return f"{parts[0]} The text holds no {type_}, or the model finds none in it."
    if documents < FEWEST_DOCUMENTS:
        parts.append(f"A promise needs {FEWEST_DOCUMENTS} documents or more.")
    elif own.highest:
        parts.append(f"About {_percent(own.highest)} could be promised.")
    if own.data_needed:
        more = f"{own.data_needed:.3g} times as much labelled text"
        count = f"{round(own.data_needed * documents):,} documents"
        parts.append(f"If this text's figures held, {wanted} would take about {more}, {count}.")
    else:
        parts.append("More labelled text is unlikely to help; try a better model, or higher costs.")
    return " ".join(parts)


def about_others(point: Point, types: Iterable[str]) -> str | None:
    """`types` are all the model's."""
    others = [t for t in types if t not in (*point.promises, *point.settings.left_out)]
    return f"It also tags {in_words(others)}, with no promise." if others else None


def about_cover(point: Point) -> str:
    evidence, sure = point.evidence, f"{_percent(point.confidence)} confidence"
    if len(point.promises) > 1:
        sure += " for all the types together"
    size = f"{evidence.documents:,} documents, {evidence.sentences:,} sentences"
    parts = [
        f"A promise holds with {sure}, on text like {evidence.name}",
        f"({size}) that is labelled as it is.",
        "It says nothing of text from another source, time or subject; an audit does.",
    ]
    if point.settings.alone:
        parts.append("Where text marks no documents, a run of sentences counts as one.")
    else:
        parts.append("Give the tagger whole documents, as it had here.")
    if evidence.trained_on is None:
        parts.append(
            "What this model was trained on is not known here; make sure it was other text."
        )
    if evidence.sentences_left_out:
        left_out = f"{evidence.sentences_left_out:,} sentences"
        if evidence.trained_on is not None:
            left_out += f", with {evidence.trained_on:,} whole documents"
        parts.append(f"Left out because it was trained on them: {left_out}.")
    return " ".join(parts)


def warning(point: Point) -> str | None:
    if not point.evidence.is_dev:
        return None
    return (
        "This holds the model's dev text. The promise is void if you chose the model or its costs "
        "by it; tune on the test split, or on a fresh labelled file."
    )


def card(point: Point, usage: str) -> str:
    """Plain text, so that no type's or file's name is read as markup."""
    settings, lines = point.settings, [f"{point.model}, exported by hpner", "", *about_types(point)]
    others = {t: value for t, value in settings.cutoffs.items() if t not in point.promises}
    lines += [f"{t}: {f'threshold {v:g}' if v <= 1 else 'left out'}." for t, v in others.items()]
    if costs := settings.costs:
        lines.append(
            f"Costs for {costs.target}: {', '.join(f'{value:g}' for value in costs.values)}."
        )
    if settings.o_bias:
        lines.append(f"O bias: {settings.o_bias:g}.")
    lines += ["Nothing is promised of any other type.", "", about_cover(point)]
    return "\n".join([*lines, *filter(None, [warning(point)]), "", usage, ""])


def _percent(fraction: float) -> str:
    return f"{100 * fraction:.4g}%"
