"""Adding a corpus, the user's own or a public one, and showing how one was read."""

from collections.abc import Callable, Mapping

import streamlit as st

from hpner.figures import corpus_summary
from hpner.figures.palette import Palette
from hpner.figures.sentences import marked
from hpner.system.errors import InputError
from hpner.text.sentences import types_of
from hpner.ui import header, widgets
from hpner.ui.data import changes, inputs
from hpner.workspace import adding, names, public, uploads
from hpner.workspace.uploads import Read

_SPLITS = ("train", "dev", "test")
_SENTENCES_SHOWN, _TOKENS_SHOWN = 5, 120
_FORMATS = (
    "Column files, CSV, CoNLL-U, JSON Lines, Parquet, PubTator or BioC, exports of doccano, "
    "Prodigy, spaCy, Label Studio or INCEpTION, or brat's .txt and .ann files."
)


def upload_form() -> None:
    st.caption(f"{_FORMATS} One test file is enough to compare on.")
    files, shown = inputs.files("Labelled files", "One file for each split.")
    if not files:
        return
    splits = []
    with st.container(horizontal=True):
        for path, likely in zip(files, uploads.likely_splits(files), strict=True):
            label = widgets.literal(f"{path.name} is")
            splits.append(st.selectbox(label, _SPLITS, _SPLITS.index(likely), width=240))
    options = inputs.read_options()
    with inputs.explained(shown):
        for split in splits:
            if splits.count(split) > 1:
                raise InputError(f"Two files are {split}. A corpus has one for each split.")
        by_split = dict(zip(splits, files, strict=True))
        with widgets.waiting("Reading"):
            read = {split: uploads.read(path, options) for split, path in by_split.items()}
        with widgets.row("bottom"):
            name = inputs.name(names.free_name(uploads.likely_name(files), adding.is_a_corpus))
            is_pressed = st.button("Add this corpus", type="primary")
        if is_pressed:
            with widgets.waiting("Adding it"):
                adding.add_corpus(name, by_split, options)
                header.change_corpus(name)
                # Now, or this form would linger while the next run reads it.
                uploads.read_corpus(adding.corpus_folder(name))
            changes.announce_corpus(name)
        show_summary("new", read, shown)


def download_list() -> None:
    st.caption("Each comes from a fixed commit on GitHub, and is checked against its checksums.")
    for name, corpus in public.PUBLIC_CORPORA.items():
        with st.container(border=True, horizontal=True, vertical_alignment="center"):
            repository = "/".join(corpus.place.split("/")[:2])
            credit = f"{corpus.credit}. Terms: {corpus.terms}. From {repository}."
            st.markdown(f"**{name}** · {corpus.about}  \n{credit}", width="stretch")
            is_here = adding.is_a_corpus(name)
            label = "Already here" if is_here else f"Download {name}"
            is_pressed = st.button(label, name, disabled=is_here)
        if is_pressed:
            with widgets.waiting("Downloading"):
                public.download(name)
            header.change_corpus(name)
            changes.announce_corpus(name)


def show_summary(key: str, reads: Mapping[str, Read], shown: Callable[[object], str] = str) -> None:
    """Show each split's notes, sizes and first sentences. `shown` words a note for the user."""
    splits = {name: reads[name] for name in (*_SPLITS, *reads) if name in reads}
    palette = Palette.of({t for read in splits.values() for t in types_of(read.sentences)}, [])
    for read in splits.values():
        for note in read.notes:
            widgets.warning(shown(note))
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
