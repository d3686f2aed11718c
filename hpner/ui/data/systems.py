"""Adding the predictions of systems that run elsewhere."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from hpner.corpus.files import content_digest
from hpner.corpus.reading.options import ReadOptions
from hpner.evaluation.measures.findings import judge
from hpner.evaluation.splits import Split
from hpner.figures import render, tables
from hpner.system.errors import InputError, counted
from hpner.text.mention_table import MentionTable
from hpner.ui import fields, widgets
from hpner.ui.corpus_view import CorpusView
from hpner.ui.data import changes, inputs
from hpner.workspace import adding, names, sources, uploads

_FORMS = (
    "A system's output for a split of {}: tags with or without confidences, conlleval's "
    "three columns, spans with scores, or a language model's strings. Without scores it is one "
    "point, and not a curve."
)
_MOST_FILES = 50


class _System(NamedTuple):
    """A file that has been read, with the place in its card for its figures."""

    name: str
    split: Split
    mentions: MentionTable
    row: DeltaGenerator


def predictions_form(corpus: str, view: CorpusView) -> None:
    st.caption(_FORMS.format(widgets.literal(corpus)))
    about = "One file for each system and split. A folder or a zip archive may hold many."
    chosen = inputs.files("Files of predictions", about)
    if not chosen:
        return
    if len(chosen) > _MOST_FILES:
        cause = f"These are {len(chosen):,} files, and {_MOST_FILES} can be added at a time."
        raise InputError(f"{cause} If they are brat's texts, add their .ann files.")
    options = inputs.read_options()
    top = st.container()  # the button stays in sight, however many files there are
    likely = sources.likely_system_names(list(chosen.values()))
    systems = []
    wanted = 0
    for number, (path, file) in enumerate(chosen.items()):
        with st.container(border=True), inputs.explained():
            row = widgets.row("bottom")
            with row:
                name = inputs.name(names.free_name(likely[number]), f"Name for {file}", number)
                file_options = inputs.with_encoding(options, file, number)
                if len(chosen) > 1 and fields.checkbox("Leave out", f"{inputs.DETAIL}out{number}"):
                    continue
            wanted += 1
            systems.append(_System(name, *_read(path, file_options, view), row))
    with top:
        types = sorted({type_ for system in systems for type_ in system.mentions.type.tolist()})
        renames = inputs.renames(tuple(types), view.gold_types)
        systems = [each._replace(mentions=each.mentions.renamed(renames)) for each in systems]
        for system in systems:
            system.row.markdown(_summary(system))
        _offer_to_add(corpus, systems, unread=wanted - len(systems))


def figures_of(split: Split, mentions: MentionTable) -> str:
    ratios = tables.percents(judge(split.gold, mentions))
    return "precision {}, recall {}, F1 {}".format(*map(render.number, ratios.values()))


def _read(path: Path, options: ReadOptions, view: CorpusView) -> tuple[Split, MentionTable]:
    """Find a file's split and mentions, and show the notes on it."""
    digests = {name: split.digest for name, split in view.splits.items()}
    key = repr((content_digest(path), options.given, digests))
    split, mentions, notes = _paired(path, key, options, view)
    for note in notes:
        widgets.warning(note)
    return view.splits[split], mentions


@st.cache_resource(max_entries=_MOST_FILES, ttl=600, show_spinner="Reading")
def _paired(
    path: Path, key: str, _options: ReadOptions, _view: CorpusView
) -> tuple[str, MentionTable, list[str]]:
    """Pair a file with its split. `key` stands for its content and the last two arguments."""
    split, paired = adding.paired(path, _options, _view.splits)
    notes = [*uploads.read_predictions(path, _options, split).notes, paired.warning]
    return split.name, paired.mentions, [str(note) for note in notes if note]


def _summary(system: _System) -> str:
    split, mentions = system.split, system.mentions
    scores = "scores" if mentions.has_scores else "no scores"
    figures = figures_of(split, mentions)
    return f"For {split.name}: {len(mentions):,} mentions with {scores}; {figures}"


def _offer_to_add(corpus: str, systems: Sequence[_System], unread: int) -> None:
    with widgets.row():
        look: dict[str, Any] = {"type": "primary", "disabled": bool(unread) or not systems}
        is_pressed = st.button("Add these predictions", inputs.key("add predictions"), **look)
        if unread and systems:
            st.markdown(f"First mend or leave out {counted(unread, 'file')} below.")
    if is_pressed:
        changes.carry_out("Adding them", lambda: _add(corpus, systems))


def _add(corpus: str, systems: Sequence[_System]) -> changes.Change:
    if len({(system.name, system.split) for system in systems}) < len(systems):
        raise InputError("Two files for one split have the same name.")
    for system in systems:
        adding.check_predictions_name(system.name, system.split)
    for system in systems:
        adding.add_predictions(system.name, corpus, system.split, system.mentions)
    return changes.added_models([system.name for system in systems], systems[0].split.name)
