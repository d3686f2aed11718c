"""Resolving a selection against the corpora and models that are really there."""

from collections import Counter
from dataclasses import replace
from pathlib import Path

from hpner.corpus import catalog as corpus_catalog
from hpner.corpus.splits import WHOLE
from hpner.models import catalog
from hpner.models.tagger import Tagger
from hpner.system.errors import EXPLAINED, shorten
from hpner.ui.corpus_view import EVALUATOR, MOST_MODELS, MOST_PINS, CorpusView
from hpner.ui.selection import ALL, Selection

_USUAL_TYPE, _MODELS_AT_FIRST = "ORG", 4


def choose_corpus(selection: Selection, corpora: dict[str, Path]) -> tuple[Selection, list[str]]:
    """Fill in the corpus. By default, it is the first here on which a model was trained."""
    if selection.corpus in corpora:
        return selection, []
    trained_on = (tagger.model.corpus for tagger in catalog.at_hand().taggers.values())
    corpus = next((name for name in trained_on if name in corpora), corpus_catalog.SAMPLE)
    faults = [] if selection.corpus is None else [_unknown("corpus", selection.corpus, corpus)]
    return replace(selection, corpus=corpus), faults


def on_corpus(selection: Selection, corpus: str) -> Selection:
    """Move to another corpus, and keep each choice that still applies there."""
    moved = replace(selection.without_export(), corpus=corpus, split=None, page=1)
    taggers, _ = catalog.at_hand()
    try:
        view = CorpusView.open(corpus_catalog.corpora()[corpus], taggers)
        gold_types = view.gold_types
    except (*EXPLAINED, KeyError):  # the page will say why
        return moved
    models = tuple(name for name in selection.models or () if name in view.usable)
    pins = tuple(pin for pin in selection.pins if pin.model in view.usable)
    do_models_suit = any(view.tags_any(name, gold_types) for name in models)
    moved = replace(moved, models=models if do_models_suit else None, pins=pins)
    # A setting for a type that only the models know still changes what they find.
    types = view.types(moved)
    costs = selection.costs
    moved = replace(
        moved.with_costs(costs if costs and costs.target in types else None),
        type=selection.type if selection.type in (ALL, *gold_types) else None,
        thresholds={t: value for t, value in selection.thresholds.items() if t in types},
    )
    if selection.split in view.splits and selection.split != WHOLE:
        moved = replace(moved, split=selection.split)
    if selection.exported in (*(moved.models or ()), *(pin.name for pin in pins)):
        promised = tuple(type_ for type_ in selection.promised or () if type_ in gold_types)
        moved = replace(moved, exported=selection.exported, promised=promised or None)
    return moved


def resolve(
    selection: Selection, corpus: Path, taggers: dict[str, Tagger], *, with_train: bool = False
) -> tuple[CorpusView, Selection, list[str]]:
    """Fill in what is not chosen, and replace what does not exist, with a message for each."""
    view = CorpusView.open(corpus, taggers)
    # A lone file is evaluated whole, but a model that learnt from it needs its held-out part.
    if WHOLE in view.splits and view.has_trained_any(taggers):
        view = CorpusView(EVALUATOR.splits(view.corpus, [WHOLE, "dev"]), taggers)
    if selection.split == "train" and "train" in view.corpus.files:
        if with_train:
            view = replace(view, splits=view.splits | EVALUATOR.splits(view.corpus, ["train"]))
        else:  # only Sentences shows it, to correct its labels
            selection = replace(selection, split=None)
    faults: list[str] = []
    selection = _with_models(selection, view, faults)
    view = replace(view, pins=selection.pins, shown=selection.models or ())
    selection = _with_split_and_type(selection, view, faults)
    return view, _without_strays(selection, view, faults), faults


def _with_models(selection: Selection, view: CorpusView, faults: list[str]) -> Selection:
    """Fill in the models. They stay None while none suits, so that one added later is shown."""
    for name in selection.all_models:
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
        fair = [split for split in view.splits if split != WHOLE or not view.has_trained_any(names)]
        split = max(fair, key=lambda split: len(view.covering(names, split)))
        if selection.split:
            faults.append(_unknown("split", selection.split, split))
        selection = replace(selection, split=split)
    if selection.type not in (ALL, *view.types(selection)):
        type_ = _first_type(view, names)
        if selection.type:
            faults.append(_unknown("type", selection.type, type_))
        selection = replace(selection, type=type_)
    return selection


def _without_strays(selection: Selection, view: CorpusView, faults: list[str]) -> Selection:
    """Drop the settings and filters that are for a type or a model that is not here."""
    known = {*view.gold_types, *(t for tagger in view.taggers.values() for t in tagger.types)}
    costs = selection.costs
    asked = [*selection.thresholds, *([costs.target] if costs else [])]
    faults += [_unknown("type", type_) for type_ in asked if type_ not in known]
    model_of = {name: name for name in view.shown} | {pin.name: pin.model for pin in view.pins}
    hidden = tuple(name for name in selection.hidden if name in model_of)
    covering = view.covering(model_of.values(), selection.split)
    searchable = [name for name in model_of if name not in hidden and model_of[name] in covering]
    return replace(
        selection.with_costs(costs if costs and costs.target in known else None),
        thresholds={t: value for t, value in selection.thresholds.items() if t in known},
        hidden=hidden,
        only=selection.only if selection.only in searchable else None,
        gold_type=selection.gold_type if selection.gold_type in view.gold_types else None,
    )


def _first_models(view: CorpusView, corpus: str) -> tuple[str, ...]:
    """Choose the corpus's own models, then any that are quick and have not learnt its text."""
    native = [name for name in view.usable if view.taggers[name].model.corpus == corpus]
    quick = [n for n in view.usable if n not in native and not view.taggers[n].abilities.is_slow]
    names = [n for n in native + quick if not view.gold_types or view.tags_any(n, view.gold_types)]
    flattered = [view.flattered(names, split) for split in view.splits]
    fair = [n for n in names if n in native or any(n not in shares for shares in flattered)]
    return tuple(fair[:_MODELS_AT_FIRST])


def _first_type(view: CorpusView, names: tuple[str, ...]) -> str:
    tagged = [t for t in view.gold_types if any(t in view.taggers[n].types for n in names)]
    counts = Counter(type_ for split in view.splits.values() for type_ in split.gold.type.tolist())
    commonest = max(tagged or view.gold_types, key=counts.__getitem__, default=ALL)
    return _USUAL_TYPE if _USUAL_TYPE in tagged else commonest


def _unknown(what: str, name: str, instead: str | None = None) -> str:
    showing = f"; showing {shorten(instead)} instead" if instead else ""
    return f"There is no {what} {shorten(name)} here{showing}."
