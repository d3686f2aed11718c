"""Adding a corpus, the user's own or a public one, and showing how one was read."""

from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import NamedTuple

import streamlit as st

from hpner.corpus.reading.options import ReadOptions
from hpner.figures import corpus_summary
from hpner.figures.palette import Palette
from hpner.figures.sentences import marked
from hpner.system.errors import InputError
from hpner.text.sentences import types_of
from hpner.ui import fields, widgets
from hpner.ui.data import changes, inputs
from hpner.workspace import adding, names, public, sources, uploads
from hpner.workspace.uploads import Read

_SPLITS = ("train", "dev", "test")
_SENTENCES_SHOWN, _TOKENS_SHOWN = 5, 120
_MOST_SOURCES = 24
_FORMATS = (
    "Column files, CSV, CoNLL-U, JSON Lines, Parquet, PubTator or BioC, exports of doccano, "
    "Prodigy, spaCy, Label Studio or INCEpTION, or brat's .txt and .ann files."
)


class _Source(NamedTuple):
    path: Path
    options: ReadOptions


def upload_form() -> None:
    st.caption(f"{_FORMATS} One test file is enough to compare on.")
    about = "One file for each split. A split of brat files is a folder or a zip archive."
    chosen = inputs.files("Labelled files", about, is_corpus=True)
    if not chosen:
        return
    places = st.container(horizontal=True)  # above the options, on which they depend
    options = inputs.read_options()
    with inputs.explained():
        with places:
            splits = _ask_splits(chosen, options)
        with widgets.waiting("Reading"):
            read = {split: uploads.read(*source) for split, source in splits.items()}
        with widgets.row("bottom"):
            likely = sources.likely_corpus_name([chosen[each.path] for each in splits.values()])
            name = inputs.name(names.free_name(likely, adding.is_a_corpus))
            is_pressed = st.button("Add this corpus", inputs.key("add corpus"), type="primary")
        if is_pressed:
            changes.carry_out("Adding it", lambda: _add(name, splits, options))
        show_summary("new", read)


def _ask_splits(chosen: inputs.Chosen, options: ReadOptions) -> dict[str, _Source]:
    """Ask for each source's split and encoding, and give the source of each split."""
    if len(chosen) > _MOST_SOURCES:
        cause = f"These are {len(chosen):,} files, and a corpus has one for each split."
        raise InputError(f"{cause} If they are brat's texts, add their .ann files.")
    words = {split: split for split in _SPLITS} | {"": "left out"}
    likely = sources.likely_splits(list(chosen.values()))
    asked = []
    for number, (path, file) in enumerate(chosen.items()):
        with st.container(border=True, width=275):
            label, field = widgets.literal(f"{file} is"), f"{inputs.DETAIL}split{number}"
            split = fields.choice(label, field, words, likely[number] or "")
            asked.append((split, _Source(path, inputs.with_encoding(options, file, number))))
    splits: dict[str, _Source] = {}
    for split, source in asked:
        if split in splits:
            both = f"{chosen[splits[split].path]} and {chosen[source.path]}"
            raise InputError(f"Both {both} are {split}. A corpus has one file for each split.")
        if split:
            splits[split] = source
    if not splits:
        raise InputError("Every file is left out. Choose a split for one of them.")
    return splits


def _add(name: str, splits: Mapping[str, _Source], options: ReadOptions) -> changes.Change:
    files = {split: source.path for split, source in splits.items()}
    encodings = {split: source.options.encoding for split, source in splits.items()}
    adding.add_corpus(name, files, options, encodings)
    uploads.read_corpus(adding.corpus_folder(name))  # now, or this form would linger meanwhile
    return changes.added_corpus(name)


def download_list() -> None:
    st.caption("Each comes from a fixed commit on GitHub, and is checked against its checksums.")
    for name, corpus in public.PUBLIC_CORPORA.items():
        with st.container(border=True, horizontal=True, vertical_alignment="center"):
            repository = "/".join(corpus.place.split("/")[:2])
            credit = f"{corpus.credit}. Terms: {corpus.terms}. From {repository}."
            st.markdown(f"**{name}** · {corpus.about}  \n{credit}", width="stretch")
            is_here = adding.is_a_corpus(name)
            label = "Already here" if is_here else f"Download {name}"
            is_pressed = st.button(label, inputs.key(name), disabled=is_here)
        if is_pressed:
            changes.carry_out("Downloading", partial(_download, name))


def _download(name: str) -> changes.Change:
    public.download(name)
    return changes.added_corpus(name)


def show_summary(key: str, reads: Mapping[str, Read]) -> None:
    """Show each split's notes, sizes and first sentences."""
    splits = {name: reads[name] for name in (*_SPLITS, *reads) if name in reads}
    palette = Palette.of({t for read in splits.values() for t in types_of(read.sentences)}, [])
    for read in splits.values():
        for note in read.notes:
            widgets.warning(str(note))
    left, right = st.columns(2, gap="large")
    with left:
        widgets.table(f"{key}-sizes", corpus_summary.sizes(splits), palette)
        shared = corpus_summary.shared(splits)
        if shared.size:
            st.caption("Sentences that two splits share, which flatter a model")
            widgets.table(f"{key}-shared", shared, palette)
        elif len(splits) > 1:
            st.caption("No two splits share a sentence.")
    with right:
        widgets.table(f"{key}-mentions", corpus_summary.mentions(splits), palette)
    for name, read in splits.items():
        first = [sentence for sentence in read.sentences if sentence.mentions] or read.sentences
        st.caption(f"The first sentences with mentions in {name}")
        st.html(marked(first[: max(2, _SENTENCES_SHOWN // len(splits))], palette, _TOKENS_SHOWN))
