"""Adding a system to a corpus: its predictions, or a Hugging Face model."""

from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import streamlit as st

from hpner.evaluation.measures.findings import judge
from hpner.evaluation.splits import Split
from hpner.figures import render, tables
from hpner.models import catalog
from hpner.models.kinds.hugging_face import HubCard, HuggingFaceModel
from hpner.models.model import Loading
from hpner.models.tagger import Tagger
from hpner.system import locations
from hpner.system.errors import InputError
from hpner.text.mention_table import MentionTable
from hpner.ui import widgets
from hpner.ui.corpus_view import CorpusView
from hpner.ui.data import changes, inputs
from hpner.workspace import adding, names, uploads

_FORMS = (
    "A system's output for a split of {}: tags with or without confidences, conlleval's "
    "three columns, or spans with scores. Without scores it is one point, and not a curve."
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


def hugging_face_form(corpus: str, view: CorpusView) -> None:
    st.caption(
        "Any model for token classification. Its files are downloaded, and your text stays here. "
        "No code of the model's own is run."
    )
    label, example = "Name on the hub, or a folder", "dslim/bert-base-NER"
    source = st.text_input(label, key=inputs.key("source"), placeholder=example, width=480).strip()
    if not source:
        return
    card = _look_up(source.removeprefix("https://huggingface.co/").rstrip("/"))
    model = HuggingFaceModel(replace(card, corpus=corpus))
    model = model.renamed(inputs.renames(model.abilities.types, view.gold_types))
    with widgets.row("bottom"):
        name = inputs.name(names.free_name(Path(card.source).name))
        is_pressed = st.button("Add this model", type="primary")
    if is_pressed:
        names.check_name(name)
        first = next(iter(view.splits.values()))
        bar = st.progress(0.0, "Loading the model")

        def advance(share: float) -> None:
            bar.progress(share, f"Tagging {first.name}: {share:.0%}")

        text = first.as_read_by(Tagger(name, model)).text
        model.load(Loading(may_cache=True, advance=advance)).read(text.sentences)
        adding.add_model(name, model)
        changes.announce_models([name], first.name)


@st.cache_data(ttl=60, show_spinner="Looking it up")
def _look_up(source: str) -> HubCard:
    folder = catalog.users_models().get(source) or locations.user_path(source)
    is_added = (folder / HuggingFaceModel.manifest).is_file()
    model = HuggingFaceModel.open(folder) if is_added else HuggingFaceModel.find(source)
    if model:
        return replace(model.card, renames=())
    raise InputError.at(source, None, "give OWNER/NAME on the hub, or a folder with a config.json")


def _ask_name(path: Path, split: Split, mentions: MentionTable) -> str:
    """Ask for the name of a file's predictions, beside their figures."""
    ratios = tables.percents(judge(split.gold, mentions))
    figures = "precision {}, recall {}, F1 {}".format(*map(render.number, ratios.values()))
    scores = "scores" if mentions.has_scores else "no scores"
    with widgets.row("bottom"):
        name = inputs.name(names.free_name(path.stem), f"Name for {path.name}")
        st.markdown(f"For {split.name}: {len(mentions):,} mentions with {scores}; {figures}")
    return name
