"""Laying a corpus's corrections over a page's figures, and saying whether they are in use."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import streamlit as st

from hpner.corpus.corrections.correction import Correction
from hpner.corpus.corrections.layer import SetAside
from hpner.corpus.splits import Corpus
from hpner.evaluation.corrected_splits import corrected
from hpner.system.errors import EXPLAINED, counted, explain, in_words
from hpner.ui import controls, gold_labels, widgets
from hpner.ui.corpus_view import EVALUATOR, CorpusView
from hpner.workspace import corrections, training_again

IN_USE = controls.Flag("corrected", default=True)
_IN_TRAINING = controls.Flag("train_corrected", default=True)
_ON_PROMISES = "Promises and their forecasts always use the original labels."


def laid_over(view: CorpusView) -> CorpusView:
    """Give the view with its gold corrected, unless the user has switched that off, and say so."""
    try:
        made = corrections.of(view.corpus.path)
    except EXPLAINED as fault:
        widgets.error(f"This page uses the original labels. {explain(fault)}")
        return view
    if not made and IN_USE.value:
        return view
    splits = {name: corrected(split, made) for name, split in view.splits.items()}
    changed = {name: split for name, split in splits.items() if split.count}
    counts = in_words([f"{split.count or 'none'} in {name}" for name, split in splits.items()])
    with widgets.row():
        is_on = st.toggle("Use corrections", **IN_USE.bound())
        if is_on and changed:
            gold_labels.announce(f"corrected ({counts})")
            st.caption(f"These figures use corrections of the gold: {counts}. {_ON_PROMISES}")
        else:
            gold_labels.announce(gold_labels.ORIGINAL)
            why = f", as no correction is in {' or '.join(splits)}" if is_on else ""
            st.caption(f"These figures use the original labels{why}.")
    with widgets.explained():  # a split out of view may not be readable
        _warn_of_changed_files(view.corpus, made)
    return replace(view, splits=view.splits | changed) if is_on else view


def say_they_are_unused(corpus: Path) -> None:
    """On a page that promises, say that a corpus's corrections play no part."""
    if stored(corpus):
        gold_labels.announce(gold_labels.ORIGINAL)
        st.caption(
            "This page uses the original labels. A promise never rests on corrections, since they "
            "were made with a model's output in view."
        )


def choose_for_training(corpus: Path) -> tuple[Correction, ...]:
    """Ask whether to train with a corpus's corrections, if it has any, and give those to use."""
    to_learn = training_again.corrections_to_learn(corpus) if stored(corpus) else ()
    label = f"Train with the {counted(len(to_learn), 'correction')} of the gold"
    return to_learn if to_learn and st.checkbox(label, **_IN_TRAINING.bound()) else ()


def in_use_for_training(corpus: Path) -> tuple[Correction, ...]:
    """Give the corrections to train on from a page that has the switch Use corrections."""
    is_in_use = IN_USE.value and stored(corpus)
    return training_again.corrections_to_learn(corpus) if is_in_use else ()


def stored(corpus: Path) -> tuple[Correction, ...]:
    """Give a corpus's corrections, or none if their file is damaged, as `laid_over` then says."""
    try:
        return corrections.of(corpus)
    except EXPLAINED:
        return ()


def set_aside_in(corpus: Corpus, made: Sequence[Correction]) -> list[SetAside]:
    """Find the corrections that no longer fit their files, in the splits out of view too."""
    found = [SetAside(each, "its split is gone") for each in made if each.file not in corpus.files]
    for name in corpus.files:
        if any(each.file == name for each in made):
            split = EVALUATOR.splits(corpus, [name])[name]
            found += corrected(split, made).layered.set_aside
    return found


def _warn_of_changed_files(corpus: Corpus, made: Sequence[Correction]) -> None:
    with widgets.waiting("Reading the corpus"):
        count = len(set_aside_in(corpus, made))
    if count:
        st.warning(
            f"The corpus's files have changed, so {counted(count, 'correction')} cannot be "
            "applied. On Sentences, **List the corrections** shows why."
        )
