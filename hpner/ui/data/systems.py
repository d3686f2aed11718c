"""Adding a system to a corpus: its predictions, or a Hugging Face model."""

from dataclasses import replace
from pathlib import Path

import streamlit as st

from hpner.evaluation.measures.counts import count, percent
from hpner.evaluation.measures.findings import judge
from hpner.evaluation.splits import Split
from hpner.models import catalog
from hpner.models.kinds.hugging_face import HubCard, HuggingFaceModel
from hpner.models.model import Loading
from hpner.models.tagger import Tagger
from hpner.system import locations
from hpner.system.errors import InputError
from hpner.text.mention_table import MentionTable
from hpner.ui import show
from hpner.ui.data import inputs, outcome
from hpner.workspace import adding, names, uploads

_FORMS = (
    "A system's output for a split of {}: tags with or without confidences, conlleval's "
    "three columns, or spans with scores. Without scores it is one point, and not a curve."
)


def predictions(corpus: str, splits: dict[str, Split]) -> None:
    st.caption(_FORMS.format(show.literal(corpus)))
    files, shown = inputs.files("Files of predictions", "One file for each system.")
    if not files:
        return
    options = inputs.read_options()
    try:
        with show.waiting("Reading"):
            found = {path: adding.paired(path, options, splits) for path in files}
        types = sorted({t for _, paired in found.values() for t in paired.mentions.type.tolist()})
        renames, ready = inputs.renames(tuple(types), _types(splits)), []
        for path, (split, paired) in found.items():
            mentions = paired.mentions.renamed(renames)
            with st.container(border=True):
                ready.append((_name_row(path, split, mentions), split, mentions))
                for note in (*uploads.read(path, options, "predictions").notes, paired.warning):
                    if note:
                        show.warning(shown(note))
        if st.button("Add these predictions", type="primary"):
            if len({(name, split) for name, split, _ in ready}) < len(ready):
                raise InputError("Two files for one split have the same name.")
            for name, split, _ in ready:
                adding.check_predictions_name(name, split)
            for name, split, mentions in ready:
                adding.add_predictions(name, corpus, split, mentions)
            outcome.announce_models([name for name, _, _ in ready], ready[0][1].name)
    except InputError as error:
        inputs.show_fault(shown(error))


def hugging_face(corpus: str, splits: dict[str, Split]) -> None:
    st.caption(
        "Any model for token classification. Its files are downloaded, and your text stays here. "
        "No code of the model's own is run."
    )
    label, example = "Name on the hub, or a folder", "dslim/bert-base-NER"
    source = st.text_input(label, key=inputs.key("source"), placeholder=example, width=480).strip()
    if not source:
        return
    card = _found(source.removeprefix("https://huggingface.co/").rstrip("/"))
    model = HuggingFaceModel(replace(card, corpus=corpus))
    model = model.renamed(inputs.renames(model.abilities.types, _types(splits)))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        usual = names.free_name(Path(card.source).name)
        name = inputs.name(usual)
        is_pressed = st.button("Add this model", type="primary")
    if is_pressed:
        names.check_name(name)
        first = next(iter(splits.values()))
        bar = st.progress(0.0, "Loading the model")

        def advance(share: float) -> None:
            bar.progress(share, f"Tagging {first.name}: {share:.0%}")

        text = first.as_read_by(Tagger(name, model)).text
        model.load(Loading(may_cache=True, advance=advance)).read(text.sentences)
        adding.add_model(name, model)
        outcome.announce_models([name], first.name)


@st.cache_data(ttl=60, show_spinner="Looking it up")
def _found(source: str) -> HubCard:
    folder = catalog.users_models().get(source) or locations.user_path(source)
    is_added = (folder / HuggingFaceModel.manifest).is_file()
    model = HuggingFaceModel.open(folder) if is_added else HuggingFaceModel.find(source)
    if model:
        return replace(model.card, renames=())
    raise InputError.at(source, None, "give OWNER/NAME on the hub, or a folder with a config.json")


def _types(splits: dict[str, Split]) -> tuple[str, ...]:
    return tuple(sorted({type_ for split in splits.values() for type_ in split.types}))


def _name_row(path: Path, split: Split, mentions: MentionTable) -> str:
    counts = count(judge(split.gold, mentions))
    ratios = {"precision": counts.precision, "recall": counts.recall, "F1": counts.f1}
    figures = ", ".join(
        f"{k} {'–' if r is None else f'{percent(r):.2f}'}" for k, r in ratios.items()
    )
    scores = "scores" if mentions.has_scores else "no scores"
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = inputs.name(names.free_name(path.stem), f"Name for {path.name}")
        st.markdown(f"For {split.name}: {len(mentions):,} mentions with {scores}; {figures}")
    return name
