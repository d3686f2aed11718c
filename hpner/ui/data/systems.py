"""Adding the predictions of systems that run elsewhere."""

from pathlib import Path
from typing import NamedTuple

import streamlit as st

from hpner.evaluation.measures.findings import judge
from hpner.evaluation.splits import Split
from hpner.figures import render, tables
from hpner.system.errors import InputError
from hpner.text.mention_table import MentionTable
from hpner.ui import widgets
from hpner.ui.corpus_view import CorpusView
from hpner.ui.data import changes, inputs
from hpner.workspace import adding, names, uploads

_FORMS = (
    "A system's output for a split of {}: tags with or without confidences, conlleval's "
    "three columns, spans with scores, or a language model's strings. Without scores it is one "
    "point, and not a curve."
)


class _System(NamedTuple):
    name: str
    split: Split
    mentions: MentionTable


def predictions_form(corpus: str, view: CorpusView) -> None:
    st.caption(_FORMS.format(widgets.literal(corpus)))
    files, shown = inputs.files("Files of predictions", "One file for each system.")
    if not files:
        return
    options = inputs.read_options()
    with inputs.explained(shown):
        with widgets.waiting("Reading"):
            found = {path: adding.paired(path, options, view.splits) for path in files}
        types = sorted({t for _, paired in found.values() for t in paired.mentions.type.tolist()})
        renames = inputs.renames(tuple(types), view.gold_types)
        systems = []
        for path, (split, paired) in found.items():
            mentions = paired.mentions.renamed(renames)
            with st.container(border=True):
                systems.append(_System(_ask_name(path, split, mentions), split, mentions))
                for note in (*uploads.read_predictions(path, options, split).notes, paired.warning):
                    if note:
                        widgets.warning(shown(note))
        if st.button("Add these predictions", type="primary"):
            if len({(system.name, system.split) for system in systems}) < len(systems):
                raise InputError("Two files for one split have the same name.")
            for system in systems:
                adding.check_predictions_name(system.name, system.split)
            for system in systems:
                adding.add_predictions(system.name, corpus, system.split, system.mentions)
            changes.announce_models([system.name for system in systems], systems[0].split.name)


def figures_of(split: Split, mentions: MentionTable) -> str:
    ratios = tables.percents(judge(split.gold, mentions))
    return "precision {}, recall {}, F1 {}".format(*map(render.number, ratios.values()))


def _ask_name(path: Path, split: Split, mentions: MentionTable) -> str:
    """Ask for the name of a file's predictions, beside their figures."""
    figures = figures_of(split, mentions)
    scores = "scores" if mentions.has_scores else "no scores"
    with widgets.row("bottom"):
        name = inputs.name(names.free_name(path.stem), f"Name for {path.name}")
        st.markdown(f"For {split.name}: {len(mentions):,} mentions with {scores}; {figures}")
    return name
