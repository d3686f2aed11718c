"""Adding a corpus: the user's own, or a public one."""

import streamlit as st

from hpner.system.errors import InputError
from hpner.ui import header, show
from hpner.ui.data import inputs, outcome, summary
from hpner.workspace import adding, names, public, uploads

_SPLITS = ("train", "dev", "test")
_FORMATS = (
    "Column files, CSV, Hugging Face JSON Lines or Parquet, exports of doccano, Prodigy, spaCy or "
    "Label Studio, or brat's .txt and .ann files."
)


def own() -> None:
    st.caption(f"{_FORMATS} One test file is enough to compare on.")
    files, shown = inputs.files("Labelled files", "One file for each split.")
    if not files:
        return
    with st.container(horizontal=True):
        splits = [
            st.selectbox(show.literal(f"{path.name} is"), _SPLITS, _SPLITS.index(likely), width=240)
            for path, likely in zip(files, uploads.likely_splits(files), strict=True)
        ]
    options = inputs.read_options()
    try:
        if twice := next((split for split in splits if splits.count(split) > 1), None):
            raise InputError(f"Two files are {twice}. A corpus has one for each split.")
        by_split = dict(zip(splits, files, strict=True))
        with show.waiting("Reading"):
            read = {split: uploads.read(path, options) for split, path in by_split.items()}
        with st.container(horizontal=True, vertical_alignment="bottom"):
            usual = names.free_name(uploads.likely_name(files), adding.is_a_corpus)
            name = inputs.name(usual)
            is_pressed = st.button("Add this corpus", type="primary")
        if is_pressed:
            with show.waiting("Adding it"):
                adding.add_corpus(name, by_split, options)
                header.change_corpus(name)
                # Now, or this form would linger while the next run reads it.
                uploads.read_corpus(adding.corpus_folder(name))
            outcome.announce_corpus(name)
        summary.show_corpus("new", read, shown)
    except InputError as error:
        inputs.show_fault(shown(error))


def downloadable() -> None:
    st.caption("Each comes from a fixed commit on GitHub, and is checked against its checksums.")
    for name, corpus in public.PUBLIC_CORPORA.items():
        with st.container(border=True, horizontal=True, vertical_alignment="center"):
            repository = "/".join(corpus.place.split("/")[:2])
            credit = f"{corpus.credit}. Terms: {corpus.terms}. From {repository}."
            st.markdown(f"**{name}** · {corpus.about}  \n{credit}", width="stretch")
            is_here = adding.is_a_corpus(name)
            is_pressed = st.button(
                "Already here" if is_here else f"Download {name}", name, disabled=is_here
            )
        if is_pressed:
            with show.waiting("Downloading"):
                public.download(name)
            header.change_corpus(name)
            outcome.announce_corpus(name)
