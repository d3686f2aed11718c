"""Wording a message for the app, where it names a control and the user's own file.

The layers below write each message once, and name an option by its command-line flag.
"""

import os
import re
from typing import NamedTuple, get_args

from hpner.corpus.files import format_names
from hpner.corpus.reading.options import Fragments, Offsets, Overlaps
from hpner.system import locations
from hpner.workspace import uploads


class Control(NamedTuple):
    """What stands for a flag on a page. `values` matches a value that may follow the flag."""

    label: str
    values: str = "(?!)"


CONTROLS = {
    "annotator": Control("Annotator", "NAME|first|last"),
    "encoding": Control("Encoding", r"cp\d+|utf-\d+"),
    "format": Control("Format", "|".join(format_names())),
    "fragments": Control("Fragments", "|".join(get_args(Fragments))),
    "keys": Control("Keys", r"\w+(?==)"),
    "labels": Control("Labels", r"O(?=,)"),
    "offsets": Control("Offsets", "|".join(get_args(Offsets))),
    "overlaps": Control("Overlaps", "|".join(get_args(Overlaps))),
    "tag-column": Control("Tag column", r"\d+"),
    "text": Control("Every file is raw text"),
    "backbone": Control("Backbone"),
    "corpus": Control("Corpus"),
    "device": Control("Device", "cpu"),
    "fine-tune": Control("Fine-tune the backbone"),
    "init": Control("Start from"),
    "l2": Control("L2 penalty"),
    "memory": Control("Memory (GB)"),
    "model": Control("Model", "semi-crf"),
    "piece-length": Control("Piece length"),
    "rich-edges": Control("Rich edges"),
    "trainer": Control("Trainer", "sgd"),
    "vectors": Control("Word vectors"),
    "vote": Control("Make a vote, on Data"),
}
_FLAG = rf"(?<!\S)--(?P<flag>{'|'.join(CONTROLS)})(?![\w-]|\.\w)"
# What `shorten` has quoted is the user's text, even where it looks like a flag.
_QUOTED = r"""(?<!\w)(?:'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*")(?!\w)"""
_QUOTE_OR_FLAG = re.compile(rf"{_QUOTED}|(?:\b(?P<verb>give|use|add) |hpner \w+ )?{_FLAG}")
_ENDS_IN_AN_OPTION = re.compile(r"--[a-z-]+ [\w-]+ $")


def for_the_app(message: object) -> str:
    """Put each flag's control in its place, and leave out the folders in which hpner keeps files.

    So "give --format markdown" becomes "set Format to markdown".
    """
    text = uploads.without_staging_folders(str(message))
    corpora = locations.home() / "corpora"
    for folder in (corpora.absolute(), corpora):
        text = text.replace(f"{folder}{os.sep}", "")
    with_values: set[str] = set()

    def control_for(found: re.Match[str]) -> str:
        flag, verb = found["flag"], found["verb"]
        if not flag:
            return found[0]
        label, values = CONTROLS[flag]
        before, after = text[: found.start()], text[found.end() :]
        if _ENDS_IN_AN_OPTION.search(before) and not verb:
            label = f"with {label}"
        if not re.match(rf" (?:{values})\b", after):
            verb = "tick" if verb == "add" else verb
            return f"{verb} {label}" if verb else label
        is_an_alternative = flag in with_values and before.endswith((", ", " or "))
        with_values.add(flag)
        if verb:
            return f"set {label} to"
        return "to" if is_an_alternative else f"{label} set to"

    return _QUOTE_OR_FLAG.sub(control_for, text)


def flags_in(message: object) -> set[str]:
    """Name the flags in a message that have a control."""
    return {found["flag"] for found in _QUOTE_OR_FLAG.finditer(str(message)) if found["flag"]}
