"""Adding a model under a corpus's names for its types: from Hugging Face, spaCy or the list."""

from dataclasses import replace
from pathlib import Path

import streamlit as st

from hpner.models import catalog
from hpner.models.kinds.hugging_face import HubCard, HuggingFaceModel
from hpner.models.kinds.spacy_pipeline import PREFIX, SpacyPipeline
from hpner.models.model import Loading, Model
from hpner.models.pipelines.files import installed_pipelines
from hpner.models.renaming import renamed
from hpner.models.tagger import Tagger
from hpner.system import locations
from hpner.system.errors import InputError
from hpner.ui import fields, widgets
from hpner.ui.corpus_view import CorpusView
from hpner.ui.data import changes, inputs
from hpner.workspace import adding, names

_SOURCE = f"{inputs.FORM}source"


def hugging_face_form(corpus: str, view: CorpusView) -> None:
    st.caption(
        "Any model for token classification. Its files are downloaded, and your text stays here. "
        "No code of the model's own is run."
    )
    label, example = "Name on the hub, or a folder", "dslim/bert-base-NER"
    source = fields.text(label, _SOURCE, "", inputs.clear_details, placeholder=example, width=480)
    if not source:
        return
    card = _look_up(source.removeprefix("https://huggingface.co/").rstrip("/"))
    model = HuggingFaceModel(replace(card, corpus=corpus))
    model = model.renamed(inputs.renames(model.abilities.types, view.gold_types))
    name = confirmed_name(Path(card.source).name, "Add this model")
    if name:
        first = next(iter(view.splits.values()))
        bar = st.progress(0.0, "Loading the model")

        def advance(share: float) -> None:
            bar.progress(share, f"Tagging {first.name}: {share:.0%}")

        text = first.as_read_by(Tagger(name, model)).text
        model.load(Loading(may_cache=True, advance=advance)).read(text.sentences)
        add(name, model, view)


def spacy_form(corpus: str, view: CorpusView) -> None:
    installed = installed_pipelines()
    about = "A pipeline with an entity recognizer, a span categorizer or a ruler."
    if installed:
        st.caption(widgets.literal(f"{about} Installed here: {', '.join(installed)}."))
    else:
        st.caption(f"{about} To install one, run `python -m spacy download en_core_web_sm`.")
    label, first = "Package's name, or a folder", installed[0] if installed else ""
    source = fields.text(label, _SOURCE, first, inputs.clear_details, width=480)
    source = source.strip("\"'").removeprefix(PREFIX)
    if not source:
        return
    pipeline = _find_pipeline(source).added_for(corpus)
    renames = inputs.renames(pipeline.abilities.types, view.gold_types, leaves_others_out=True)
    model = renamed(pipeline, renames)
    name = confirmed_name(Path(source).name, "Add this pipeline")
    if name:
        add(name, model, view)


def renaming_form(corpus: str, view: CorpusView) -> None:
    st.caption("Add a copy of a model or of predictions, whose types have this corpus's names.")
    taggers = {name: view.taggers[name] for name in view.usable if not view.taggers[name].point}
    foreign = [name for name, tagger in taggers.items() if set(tagger.types) - {*view.gold_types}]
    if not foreign:
        st.info("This corpus has all the types of every model here.")
        return
    words = {name: name for name in foreign}
    field = f"{inputs.FORM}original_{corpus}"
    chosen = fields.choice("Model", field, words, then=inputs.clear_details, width=480)
    original = taggers[chosen].model
    model = renamed(original, inputs.renames(original.abilities.types, view.gold_types), corpus)
    name = confirmed_name(f"{chosen}-{corpus}", "Add this copy")
    if name:
        add(name, model, view)


def confirmed_name(wanted: str, button: str) -> str | None:
    """Ask for a new model's name, and give it once the button is pressed."""
    with widgets.row("bottom"):
        name = inputs.name(names.free_name(wanted))
        is_pressed = st.button(button, inputs.key(button), type="primary")
    if not is_pressed:
        return None
    names.check_name(name)
    return name


def add(name: str, model: Model, view: CorpusView) -> None:
    """Add a model, and select it on the first split for which it has mentions."""
    split = next(split for split in view.splits.values() if model.covers(split.text))

    def save() -> changes.Change:
        adding.add_model(name, model)
        return changes.added_models([name], split.name)

    changes.carry_out("Saving", save)


@st.cache_data(ttl=60, show_spinner="Looking it up")
def _look_up(source: str) -> HubCard:
    folder = catalog.users_models().get(source) or locations.user_path(source)
    is_added = (folder / HuggingFaceModel.manifest).is_file()
    model = HuggingFaceModel.open(folder) if is_added else HuggingFaceModel.find(source)
    if model:
        return replace(model.card, renames=())
    raise InputError.at(source, None, "give OWNER/NAME on the hub, or a folder with a config.json")


@st.cache_resource(ttl=60, show_spinner="Loading the pipeline")
def _find_pipeline(source: str) -> SpacyPipeline:
    return SpacyPipeline.named(source)
