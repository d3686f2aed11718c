"""Adding a dictionary, from a file of names."""

from pathlib import Path

import streamlit as st

from hpner.corpus.reading.options import ReadOptions
from hpner.models.file_digests import files_digest
from hpner.models.kinds.dictionary import Dictionary
from hpner.models.names.listing import Listing, list_names
from hpner.models.tagger import Tagger
from hpner.system.errors import InputError, counted, in_words
from hpner.ui import fields, widgets
from hpner.ui.corpus_view import CorpusView
from hpner.ui.data import inputs, models, systems

_ABOUT_CASE = "Off, US is not found in “tell us”. Turn it on for text with no reliable capitals."


def form(corpus: str, view: CorpusView) -> None:
    st.caption(
        "A CSV file with the columns name and type. The longest name that fits the words is "
        "tagged. A dictionary has no scores, so it is one point, and not a curve."
    )
    chosen = inputs.files("File of names", "A row for each name.", takes_folders=False)
    if not chosen:
        return
    if len(chosen) > 1:
        raise InputError("A dictionary is made of one file; add these one at a time.")
    [(path, file)] = chosen.items()
    with widgets.row("bottom"):
        encoding = inputs.with_encoding(ReadOptions(), file).encoding
        ignore_case = fields.checkbox("Match in any case", f"{inputs.FORM}case", help=_ABOUT_CASE)
    reading = path, files_digest([path]), encoding, ignore_case
    types = _listing(*reading, {}).types_in_file
    renames = inputs.renames(types, view.gold_types)
    listing = _listing(*reading, {old: new for old, new in renames.items() if old != new})
    for note in listing.notes:
        widgets.warning(str(note))
    st.markdown(widgets.literal(_summary(listing, view)))
    name = models.confirmed_name(path.stem, "Add this dictionary")
    if name:
        models.add(name, Dictionary.of(listing, corpus), view)


@st.cache_resource(max_entries=2, ttl=600, show_spinner="Reading the names")
def _listing(
    path: Path, content: str, encoding: str | None, ignore_case: bool, renames: dict[str, str]
) -> Listing:
    """Read the names. `content` is there so that a changed file is read again."""
    return list_names(path, encoding, renames, ignore_case=ignore_case)


def _summary(listing: Listing, view: CorpusView) -> str:
    split = next(iter(view.splits.values()))
    read = split.as_read_by(Tagger("", Dictionary.of(listing)))
    mentions = read.resplit.onto_gold(listing.index.mentions(read.text.sentences))
    sizes = in_words([f"{count:,} {type_}" for type_, count in listing.counts.items()])
    names = counted(sum(listing.counts.values()), "name")
    found = f"{counted(len(mentions), 'mention')}; {systems.figures_of(split, mentions)}"
    return f"{names}: {sizes}. For {split.name}: {found}"
