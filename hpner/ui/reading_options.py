"""The boxes for the reading options. A page that reads files has all that a message can name."""

from typing import Any, get_args

import streamlit as st

from hpner.corpus.files import format_names
from hpner.corpus.reading.options import Fragments, Offsets, Overlaps
from hpner.ui import controls, fields, wording

ABOUT_ENCODINGS = "Such as cp1252, cp1251 or shift-jis."
_TYPED_OPTIONS = {  # an example of each, and its help
    "encoding": ("UTF-8", f"For each file that has none of its own. {ABOUT_ENCODINGS}"),
    "labels": ("O,B-PER,I-PER", "The names of integer tags, in order."),
    "annotator": ("a name, first or last", "Whose work to keep where they disagree."),
    "keys": ("text=body,spans=found", "Which keys or columns hold what, as PART=KEY."),
}
_CHOSEN_OPTIONS = {
    "format": (format_names(), "By default, a file's content says which it is."),
    "overlaps": (get_args(Overlaps), "Which of two overlapping mentions to keep: keep is both."),
    "fragments": (
        get_args(Fragments),
        "A discontinuous mention as one whole, or as a mention for each part.",
    ),
    "offsets": (get_args(Offsets), "What offsets count. A browser counts an emoji as two."),
}
FLAGS = {*_TYPED_OPTIONS, *_CHOSEN_OPTIONS, "tag-column"}


def ask(prefix: str) -> dict[str, Any]:
    """Show the boxes, and give the options that are set. `prefix` begins each box's name."""
    given: dict[str, Any] = {}
    with controls.Flag(f"{prefix}options").expander("Reading options", type="compact"):
        top, bottom = st.columns(4), st.columns(5)
        for column, (option, (example, about)) in zip(top, _TYPED_OPTIONS.items(), strict=False):
            with column:
                label = wording.CONTROLS[option].label
                given[option] = fields.text(label, prefix + option, placeholder=example, help=about)
        for column, (option, (names, about)) in zip(bottom, _CHOSEN_OPTIONS.items(), strict=False):
            with column:
                label = wording.CONTROLS[option].label
                words = {"": "not set"} | {name: name for name in names}
                given[option] = fields.choice(label, prefix + option, words, help=about)
        with bottom[4]:
            label = wording.CONTROLS["tag-column"].label
            given["tag_column"] = fields.whole(label, f"{prefix}tag_column", (1, 100))
    return {option: value for option, value in given.items() if value}


def clear(prefix: str) -> None:
    fields.clear(*(prefix + flag.replace("-", "_") for flag in FLAGS))
