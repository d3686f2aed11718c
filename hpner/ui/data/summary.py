"""How a corpus was read."""

from collections.abc import Callable, Mapping

import streamlit as st

from hpner.figures import corpus_summary
from hpner.figures.palette import Palette
from hpner.text.sentences import types_of
from hpner.ui import show
from hpner.workspace.uploads import Read

_SENTENCES_SHOWN, _TOKENS_SHOWN = 5, 120
_ORDER = ("train", "dev", "test")


def show_corpus(key: str, splits: Mapping[str, Read], shown: Callable[[object], str] = str) -> None:
    splits = {name: splits[name] for name in (*_ORDER, *splits) if name in splits}
    palette = Palette.of({t for read in splits.values() for t in types_of(read.sentences)}, [])
    for note in (note for read in splits.values() for note in read.notes):
        show.warning(shown(note))
    left, right = st.columns(2, gap="large")
    with left:
        show.table(f"{key}-sizes", corpus_summary.sizes(splits), palette)
        if (shared := corpus_summary.shared(splits)).size:
            st.caption("Sentences that two splits share, which flatter a model")
            show.table(f"{key}-shared", shared, palette)
        elif len(splits) > 1:
            st.caption("No two splits share a sentence.")
    with right:
        show.table(f"{key}-mentions", corpus_summary.mentions(splits), palette)
    for name, read in splits.items():
        first = [s for s in read.sentences if s.mentions] or read.sentences
        st.caption(f"The first sentences with mentions in {name}")
        st.html(
            corpus_summary.marked(
                first[: max(2, _SENTENCES_SHOWN // len(splits))], palette, _TOKENS_SHOWN
            )
        )
