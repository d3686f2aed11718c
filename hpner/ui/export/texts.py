"""The tuned tagger at work on the user's own text."""

from collections.abc import Callable, Hashable, Mapping

import streamlit as st

from hpner.figures.csv_file import mentions_as_csv
from hpner.figures.sentences import marked
from hpner.models.tagged_texts import TaggedTexts, unthresholded
from hpner.system.errors import InputError, counted, in_words
from hpner.ui import widgets
from hpner.ui.corpus_view import EVALUATOR
from hpner.ui.export.tuning import Tuned
from hpner.ui.kept_uploads import KeptUploads
from hpner.ui.review import form
from hpner.workspace import uploaded_texts

_MOST_TRIED_SENTENCES, _MOST_MEGABYTES, _SENTENCES_SHOWN = 200, 20, 3
_UPLOADS = KeptUploads(
    "text_uploader", "sent_texts", on_change=lambda: st.session_state.pop(_slot("tagged"), None)
)
_PASTED = "pasted text"
_ABOUT_REVIEW = "You mark a sample of its mentions there, and need no labelled corpus."
_ABOUT_UNPROMISED = "A dashed mention has no promise. The download says so in its last column."


def try_it(tuned: Tuned) -> None:
    widgets.heading("Try it")
    text = st.text_area(
        "Your text",
        placeholder="Paste some, and press Ctrl+Enter",
        height=110,
        key="tried_text",
        persist_state="session",
    )
    if not text.strip():
        return
    with widgets.explained():
        tagged = _tagged_once("pasted", tuned, text, lambda: _pasted(tuned, text))
        _download("pasted", tagged)
        _preview(tagged, tuned)


def tag_files(tuned: Tuned) -> None:
    widgets.heading("Tag your files")
    sent = _UPLOADS.files
    names = [file.name for file in sent]
    _UPLOADS.box("Raw text, with no labels", names, max_upload_size=_MOST_MEGABYTES)
    if not sent:
        return
    numbered = [name for name in uploaded_texts.told_apart(names) if name not in names]
    if numbered:
        st.caption(widgets.literal(f"A repeated name gets a number: {in_words(numbered)}"))

    def read() -> dict[str, str]:
        return uploaded_texts.read_texts([(file.name, file.getvalue()) for file in sent])

    with widgets.explained():
        tagged = _tagged_once("tagged", tuned, tuple(file.file_id for file in sent), read)
        _download("tagged", tagged)
        _preview(tagged.first_with_mentions(_SENTENCES_SHOWN), tuned)


def offer_to_verify(tuned: Tuned) -> None:
    """Offer to go to Review, with this model, its aim and any uploads."""
    if st.button("Verify it on your own text", help=_ABOUT_REVIEW, width="stretch"):
        precisions = {type_: promise.wanted for type_, promise in tuned.point.promises.items()}
        form.hand_over(tuned.name, precisions, tuned.point.confidence, _UPLOADS.files)


def _pasted(tuned: Tuned, text: str) -> dict[str, str]:
    sentences = list(tuned.deployed.splitter.split(text))
    if len(sentences) > _MOST_TRIED_SENTENCES:
        raise InputError(f"This box takes {_MOST_TRIED_SENTENCES} sentences; upload a longer text.")
    return {_PASTED: text}


def _tagged_once(
    name: str, tuned: Tuned, given: Hashable, read: Callable[[], Mapping[str, str]]
) -> TaggedTexts:
    """Tag some texts, unless only the thresholds have changed. `given` tells them from others."""
    tagger = tuned.deployed
    key = given, tagger.model, unthresholded(tagger.settings), tagger.splitter
    if st.session_state.get(_slot(name), [None])[0] != key:
        st.session_state[_slot(name)] = key, _tag(tuned, read())
    tagged: TaggedTexts = st.session_state[_slot(name)][1]
    return tagged.kept_by(tagger)


def _tag(tuned: Tuned, texts: Mapping[str, str]) -> TaggedTexts:
    """Tag with a progress bar. Each step of the bar also lets a click end the work."""
    bar = st.progress(0, "Tagging your text")
    shown = 0

    def show(share: float) -> None:
        nonlocal shown
        if int(100 * share) > shown:
            shown = int(100 * share)
            bar.progress(shown, f"Tagging your text: {shown}%")

    try:
        return TaggedTexts.of(EVALUATOR.loaded(tuned.deployed), texts, show)
    finally:
        bar.empty()


def _slot(name: str) -> str:
    return f"mentions_of_{name}"


def _download(name: str, tagged: TaggedTexts) -> None:
    widgets.download_file(
        f"Download {counted(len(tagged.mentions), 'mention')}",
        f"hpner-{name}.csv",
        lambda: mentions_as_csv(tagged.rows()),
        "text/csv",
        key=f"download_{name}",
        icon=":material/download:",
    )


def _preview(tagged: TaggedTexts, tuned: Tuned) -> None:
    unpromised = tagged.unpromised()
    st.html(marked(tagged.with_mentions(), tuned.palette, unpromised=unpromised))
    if unpromised:
        st.caption(_ABOUT_UNPROMISED)
