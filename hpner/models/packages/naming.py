"""Which names and versions a package may have."""

import keyword
import re
import sys
from contextlib import suppress
from functools import cache
from importlib import metadata

from packaging.requirements import Requirement
from packaging.version import InvalidVersion, Version

from hpner.models.packages.source import LIBRARIES
from hpner.system import windows
from hpner.system.errors import InputError, shorten

LONGEST_NAME = 40
_NAME = re.compile(r"[A-Za-z][A-Za-z0-9]*(_[A-Za-z0-9]+)*")
# hpner's extras and Python's tools.
_RESERVED = {
    "pip", "wheel", "transformers", "distributed", "dask", "test", "sitecustomize", "usercustomize",
}  # fmt: skip
# A second factory under one of these names would stop every spaCy pipeline beside it.
SPACY_FACTORIES = {
    "attribute_ruler", "beam_ner", "beam_parser", "curated_transformer", "doc_cleaner",
    "entity_linker", "entity_ruler", "future_entity_ruler", "lemmatizer", "llm", "merge_entities",
    "merge_noun_chunks", "merge_subtokens", "morphologizer", "ner", "nn_labeller", "parser",
    "sentencizer", "senter", "span_finder", "span_ruler", "spancat", "spancat_singlelabel",
    "tagger", "textcat", "textcat_multilabel", "tok2vec", "token_splitter", "trainable_lemmatizer",
    "transformer",
}  # fmt: skip


def check_name(name: str) -> None:
    """Refuse a name that cannot be imported, or that would take the place of something else."""
    if not _NAME.fullmatch(name) or len(name) > LONGEST_NAME or keyword.iskeyword(name):
        rule = f"up to {LONGEST_NAME} letters, digits and single underscores, with a letter first"
        cause = f"Python could not import it. A name has {rule}"
    else:
        cause = _why_taken(name.lower())
    if cause:
        advice = f"Try {suggested_name(name)}"
        raise InputError(f"a package cannot be named {shorten(name)}: {cause}. {advice}")


def suggested_name(near: str) -> str:
    """Make a usable name from any text."""
    name = "_".join(re.findall("[a-z0-9]+", near.lower())).lstrip("0123456789_")
    name = name[: LONGEST_NAME - len("my_")].rstrip("_") or "tagger"
    return f"my_{name}" if keyword.iskeyword(name) or _why_taken(name) else name


def check_version(version: str) -> None:
    """Refuse a version that is not in its standard spelling, which a wheel's name must have."""
    with suppress(InvalidVersion):
        if str(Version(version)) == version and len(version) <= LONGEST_NAME:
            return
    raise InputError(f"a version is written like 1.2.0 or 2.0rc1, and not {shorten(version)}")


def _why_taken(name: str) -> str:
    if name in map(str.lower, sys.stdlib_module_names):
        return "Python has a module of that name"
    if name in SPACY_FACTORIES:
        return "spaCy has a component of that name"
    if name in _RESERVED or windows.is_a_device(name) or name in _needed_names():
        return "it would take the place of a library or module of that name"
    return ""


@cache
def _needed_names() -> set[str]:
    """Name every library that a package or hpner needs, however indirectly, and its modules."""
    libraries = set()
    modules = set()
    waiting = ["hpner", *LIBRARIES]
    while waiting:
        name = re.sub(r"[-_.]+", "_", waiting.pop()).lower()
        if name in libraries:
            continue
        libraries.add(name)
        for library in metadata.distributions(name=name):
            files = library.read_text("RECORD") or ""
            modules.update(re.findall(r"^(\w+)[/.]", files.lower(), re.MULTILINE))
            for needed in map(Requirement, library.requires or ()):
                if not needed.marker or needed.marker.evaluate({"extra": ""}):
                    waiting.append(needed.name)
    return libraries | modules
