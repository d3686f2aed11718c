"""Making a selection good against the corpora and models that are really there."""

from collections import Counter
from dataclasses import replace
from pathlib import Path

from hpner.corpus import catalog as corpus_catalog
from hpner.corpus.splits import WHOLE
from hpner.models import catalog
from hpner.models.tagger import Tagger
from hpner.system.errors import EXPLAINED, shorten
from hpner.ui.corpus_view import EVALUATOR, MOST_MODELS, MOST_PINS, CorpusView, splits_at
from hpner.ui.selection import ALL, Selection

_USUAL_TYPE, _MODELS_AT_FIRST = "ORG", 4


def choose_corpus(selection: Selection, corpora: dict[str, Path]) -> tuple[Selection, list[str]]:
    """By default, the corpus on which the first model that has one here was trained."""
    if selection.corpus in corpora:
        return selection, []
    trained_on = (tagger.model.corpus for tagger in catalog.taggers()[0].values())
    corpus = next((name for name in trained_on if name in corpora), corpus_catalog.SAMPLE)
    faults = [] if selection.corpus is None else [_unknown("corpus", selection.corpus, corpus)]
    return replace(selection, corpus=corpus), faults


def on_corpus(selection: Selection, corpus: str) -> Selection:
    """The type and the models stay if they suit the new corpus, and are chosen afresh if not."""
    selection = replace(selection, corpus=corpus, split=None, page=1, exported=None, promised=None)
    models = catalog.taggers()[0]
    try:
        types = (view := CorpusView(splits_at(corpus_catalog.corpora()[corpus]), models)).gold_types
    except (*EXPLAINED, KeyError):  # the page will say why
        return selection
    names = tuple(name for name in selection.models or () if name in view.usable)
    known = {type_ for name in names for type_ in models[name].types}
    kept = selection.with_costs(selection.costs if selection.target in types else None)
    return replace(
        kept,
        pins=tuple(pin for pin in selection.pins if pin.model in view.usable),
        models=names if known.intersection(types) else None,
        type=selection.type if selection.type in (ALL, *types) else None,
        thresholds={
            type_: value for type_, value in selection.thresholds.items() if type_ in types
        },
    )


def resolve(
    selection: Selection, corpus: Path, models: dict[str, Tagger]
) -> tuple[CorpusView, Selection, list[str]]:
    """Fills in what is not chosen, and replaces, with a message, what does not exist."""
    view, faults = _view_for(corpus, models), list[str]()
    selection = _with_models(selection, view, faults)
    view = replace(view, pins=selection.pins, shown=selection.models or ())
    selection = _with_split_and_type(selection, view, faults)
    return view, _without_strays(selection, view, faults), faults


def _view_for(corpus: Path, models: dict[str, Tagger]) -> CorpusView:
    """A lone file is evaluated whole, but a model that learnt from it needs its held-out part."""
    view = CorpusView(splits_at(corpus), models)
    if (whole := view.splits.get(WHOLE)) and view.trained_here(models):
        return CorpusView(EVALUATOR.splits(whole.corpus, [WHOLE, "dev"]), models)
    return view


def _with_models(selection: Selection, view: CorpusView, faults: list[str]) -> Selection:
    """`models` stays None while no model suits the corpus, so that one added later is shown."""
    for name in dict.fromkeys([*(selection.models or ()), *(p.model for p in selection.pins)]):
        if name not in view.taggers:
            faults.append(_unknown("model", name))
        elif view.unfit[name]:
            faults.append(f"{name} {view.unfit[name]}.")
    pins = tuple(pin for pin in selection.pins if pin.model in view.usable)
    names = tuple(name for name in selection.models or () if name in view.usable)
    if len(names) > MOST_MODELS or len(pins) > MOST_PINS:
        faults.append(f"Only the first {MOST_MODELS} models and {MOST_PINS} pins can be shown.")
    selection = replace(selection, pins=pins[:MOST_PINS])
    if names or selection.models == ():
        return replace(selection, models=names[:MOST_MODELS])
    return replace(selection, models=_first_models(view, str(selection.corpus)) or None)


def _with_split_and_type(selection: Selection, view: CorpusView, faults: list[str]) -> Selection:
    names = selection.models or ()
    if selection.split not in view.splits:
        fair = [split for split in view.splits if split != WHOLE or not view.trained_here(names)]
        split = max(fair, key=lambda split: len(view.covering(names, split)))
        faults += [_unknown("split", selection.split, split)] if selection.split else []
        selection = replace(selection, split=split)
    if selection.type not in (ALL, *view.types(selection)):
        type_ = _first_type(view, names)
        faults += [_unknown("type", selection.type, type_)] if selection.type else []
        selection = replace(selection, type=type_)
    return selection


def _without_strays(selection: Selection, view: CorpusView, faults: list[str]) -> Selection:
    """Settings and filters for a type or a model that is not here."""
    known = {*view.gold_types, *(t for model in view.taggers.values() for t in model.types)}
    costs = selection.costs
    asked = [*selection.thresholds, *([costs.target] if costs else [])]
    faults += [_unknown("type", type_) for type_ in asked if type_ not in known]
    contenders = {name: name for name in view.shown} | {p.name: p.model for p in view.pins}
    hidden = tuple(name for name in selection.hidden if name in contenders)
    searchable = [
        name
        for name, model in contenders.items()
        if name not in hidden and view.covering([model], selection.split)
    ]
    return replace(
        selection.with_costs(costs if costs and costs.target in known else None),
        thresholds={t: value for t, value in selection.thresholds.items() if t in known},
        hidden=hidden,
        only=selection.only if selection.only in searchable else None,
        gold_type=selection.gold_type if selection.gold_type in view.gold_types else None,
    )


def _first_models(view: CorpusView, corpus: str) -> tuple[str, ...]:
    """This corpus's own come first. No other that lacks its types, learnt its text, or is slow."""
    usable = (view.taggers[name] for name in view.usable)
    models = [m for m in usable if m.model.corpus == corpus or not m.abilities.is_slow]
    if view.gold_types:
        models = [m for m in models if set(m.types) & set(view.gold_types)]
    flattered = [view.flattered((m.name for m in models), split) for split in view.splits]
    models = [
        m for m in models if m.model.corpus == corpus or any(m.name not in own for own in flattered)
    ]
    ranked = sorted(models, key=lambda m: m.model.corpus != corpus)
    return tuple(model.name for model in ranked[:_MODELS_AT_FIRST])


def _first_type(view: CorpusView, names: tuple[str, ...]) -> str:
    tagged = [t for t in view.gold_types if any(t in view.taggers[n].types for n in names)]
    counts = Counter(type_ for split in view.splits.values() for type_ in split.gold.type.tolist())
    commonest = max(tagged or view.gold_types, key=counts.__getitem__, default=ALL)
    return _USUAL_TYPE if _USUAL_TYPE in tagged else commonest


def _unknown(what: str, name: str, instead: str | None = None) -> str:
    showing = f"; showing {shorten(instead)} instead" if instead else ""
    return f"There is no {what} {shorten(name)} here{showing}."
