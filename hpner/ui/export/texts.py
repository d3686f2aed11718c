"""The tuned tagger at work on the user's own text."""

from collections.abc import Sequence
from dataclasses import replace

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from hpner.figures import promises
from hpner.figures.sentences import marked
from hpner.models.settings import Settings
from hpner.system.errors import InputError, counted, in_words
from hpner.text.mention_table import MentionTable
from hpner.text.sentences import Sentence
from hpner.text.splitting.raw import read_raw_text
from hpner.text.splitting.splitter import Splitter
from hpner.ui import widgets
from hpner.ui.corpus_view import EVALUATOR
from hpner.ui.export import audit
from hpner.ui.export.tuning import Tuned
from hpner.workspace import uploads

_MOST_TRIED_SENTENCES, _MOST_MEGABYTES, _SENTENCES_SHOWN = 200, 20, 3
_UPLOADER, _SENT, _TAGGED = "text_uploader", "sent_texts", "tagged_texts"

Texts = dict[str, list[Sentence]]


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
    with widgets.explained(), widgets.waiting("Tagging your text"):
        split = _splitter(tuned).split(text)
        sentences = [replace(sentence, document=0) for _, sentence in split]
        if len(sentences) > _MOST_TRIED_SENTENCES:
            cause = f"This box takes {_MOST_TRIED_SENTENCES} sentences; upload a longer text."
            raise InputError(cause)
        tagged = EVALUATOR.tag(tuned.tagger, sentences, tuned.point.settings)
        st.html(marked(tagged, tuned.palette))


def tag_files(tuned: Tuned) -> None:
    widgets.heading("Tag your files, and audit the result")
    in_the_box = st.file_uploader(
        "Raw text, with no labels",
        accept_multiple_files=True,
        max_upload_size=_MOST_MEGABYTES,
        help="`hpner tag` takes files of any size.",
        key=_UPLOADER,
        on_change=_keep_uploads,
    )
    sent = st.session_state.get(_SENT)
    if not sent:
        return
    if not in_the_box:
        with widgets.row():
            names = in_words([file.name for file in sent])
            st.caption(widgets.literal(f"Your last upload: {names}"))
            st.button("Remove it", on_click=_keep_uploads, type="tertiary")
    with widgets.explained():
        texts = {
            name: MentionTable.of(tagged).thresholded(tuned.point.settings.cutoffs).onto(tagged)
            for name, tagged in _tagged_once(tuned, sent).items()
        }
        found = [s for sentences in texts.values() for s in sentences if s.mentions]
        st.html(marked(found[:_SENTENCES_SHOWN], tuned.palette))
        label = f"Download {counted(sum(len(sentence.mentions) for sentence in found), 'mention')}"
        widgets.download(label, "tagged", lambda: promises.mentions_in(texts))
        name = sent[0].name.rpartition(".")[0] if len(sent) == 1 else f"{len(sent)}-files"
        audit.show_form(tuned, name or sent[0].name, found)


def _keep_uploads() -> None:
    """Keep the uploads, which the box forgets at a visit to another page."""
    st.session_state[_SENT] = st.session_state[_UPLOADER]
    st.session_state.pop(_TAGGED, None)


def _tagged_once(tuned: Tuned, sent: Sequence[UploadedFile]) -> Texts:
    """Tag the files with no threshold, so that another precision need not tag them again."""
    settings = replace(tuned.point.settings, thresholds={}, left_out=())
    key = tuned.tagger.model, settings, _splitter(tuned)
    if st.session_state.get(_TAGGED, [None])[0] != key:
        with widgets.waiting("Tagging your files"):
            st.session_state[_TAGGED] = key, _tag(tuned, sent, settings)
    texts: Texts = st.session_state[_TAGGED][1]
    return texts


def _splitter(tuned: Tuned) -> Splitter:
    assert tuned.point.splitter  # only predictions have none
    return tuned.point.splitter


def _tag(tuned: Tuned, sent: Sequence[UploadedFile], settings: Settings) -> Texts:
    staged = uploads.Staged([(file.name, file.getvalue()) for file in sent])
    texts = {}
    try:
        for path in staged.files:
            sentences = read_raw_text(path, _splitter(tuned), "UTF-8")
            texts[path.name] = EVALUATOR.tag(tuned.tagger, sentences, settings)
    except InputError as error:
        raise InputError(staged.shown(error)) from None
    return texts
