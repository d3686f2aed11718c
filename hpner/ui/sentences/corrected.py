"""What a user does with corrections: list them, download the corpus, and train again."""

from collections.abc import Sequence
from functools import partial

import streamlit as st

from hpner.corpus.corrections.correction import Correction
from hpner.corpus.splits import WHOLE, Corpus
from hpner.evaluation.corrected_splits import corrected
from hpner.evaluation.splits import Split
from hpner.figures import tables
from hpner.figures.sentence_cards import Cards
from hpner.system.errors import counted
from hpner.ui import state, widgets
from hpner.ui.corpus_view import CorpusView
from hpner.ui.corrections import set_aside_in
from hpner.ui.sentences import editing, pager
from hpner.workspace import corrected_copy, corrections, training_again
from hpner.workspace.training_again import Recipe

_ABOUT_TRAINING = (
    "Trains a new model with this one's options, on this corpus with its corrections. Compare then "
    "shows both."
)
_NO_RECIPE = "hpner does not know how these models were trained. Train takes corrections too."
_NOTHING_TO_LEARN = "Only test has corrections, and training never reads it."


def offer_download_and_training(view: CorpusView, stored: Sequence[Correction]) -> None:
    corpus = view.corpus
    make = partial(corrected_copy.as_zip, corpus, stored)
    look = {"key": "download_corrected", "type": "tertiary", "icon": ":material/download:"}
    file_name = f"{corpus.name}-corrected.zip"
    widgets.download_file(
        "Download the corrected corpus", file_name, make, "application/zip", **look
    )
    if {"train", WHOLE} & corpus.files.keys():
        _offer_training(view)


def show_list(view: CorpusView, split: Split, stored: Sequence[Correction]) -> None:
    """List the split's corrected sentences, after any corrections that no longer fit the files."""
    _show_set_aside(view, stored)
    layered = corrected(split, stored)
    listed = list(layered.applied)
    with widgets.row():
        sentences = counted(len(listed), "sentence")
        st.markdown(f"**{counted(layered.count, 'correction')} in {sentences} of {split.name}**")
        pager.turners(listed, "above")
        st.caption(editing.hint(split))
    cards = Cards(split, [], view.palette)
    pager.one_page(listed, cards.of, f"No sentence of {split.name} is corrected.")


def _offer_training(view: CorpusView) -> None:
    """Offer a button for each model in view whose options are known."""
    selection = state.current()
    names = [name for name in selection.models or () if name not in selection.hidden]
    recipes = training_again.recipes_of(names)
    if not training_again.corrections_to_learn(view.corpus.path):
        st.caption(_NOTHING_TO_LEARN)
    elif not recipes:
        widgets.page_button("train", "Train with the corrections", help=_NO_RECIPE)
    else:
        for name, recipe in recipes.items():
            label = widgets.literal(f"Train {name} again")
            if st.button(label, f"train_again_{name}", help=_about_training(view, name)):
                _train_again(view.corpus, name, recipe)


def _about_training(view: CorpusView, name: str) -> str:
    if view.has_trained_any([name]):
        return _ABOUT_TRAINING
    return f"{_ABOUT_TRAINING} This one learnt from another corpus, so more than the labels differ."


def _train_again(corpus: Corpus, name: str, recipe: Recipe) -> None:
    selection = state.current()
    with widgets.waiting("Starting"):
        new = training_again.start(name, recipe, corpus, str(selection.corpus))
    state.change(
        models=(name,),
        hidden=tuple(pin.name for pin in selection.pins),
        awaited=tuple(dict.fromkeys([*selection.awaited, new])),
        split=selection.split if selection.split in ("dev", "test") else None,
    )
    st.switch_page("pages/compare.py")


def _show_set_aside(view: CorpusView, stored: Sequence[Correction]) -> None:
    set_aside = set_aside_in(view.corpus, stored)
    if not set_aside:
        return
    rows = []
    for correction, why in set_aside:
        anchor = correction.anchor
        rows.append(
            [correction.file, anchor.line, correction.in_words, why, " ".join(anchor.tokens)]
        )
    columns = ["Split", "Line it had", "Correction", "Why it is not applied", "Text"]
    widgets.heading("Corrections that no longer fit the files")
    buttons = widgets.table("corrections-set-aside", tables.frame(rows, columns), view.palette)
    with buttons.popover("Delete them", type="tertiary"):
        st.caption("While they are kept, they apply again if the old files come back.")
        if st.button(f"Delete {counted(len(rows), 'correction')}"):
            corrections.discard(view.corpus.path, {each.correction.id for each in set_aside})
            st.rerun()
