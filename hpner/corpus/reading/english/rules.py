"""spaCy's English rules, taken from the installed spaCy.

Importing spaCy also imports torch, which takes seconds and hundreds of megabytes. The rules are
in a few files of plain data, so those are imported alone, as parts of a package with another name.
"""

import re
import sys
import threading
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType

_PACKAGE = "_spacy_rule_files"
_IMPORTING = threading.Lock()

_Exceptions = dict[str, list[dict[object, str]]]


@dataclass(frozen=True)
class Rules:
    """What comes off a word's start and end, what cuts it inside, and what is exempt from that."""

    prefix: re.Pattern[str]
    suffix: re.Pattern[str]
    infix: re.Pattern[str]
    url: re.Pattern[str]
    exceptions: dict[str, tuple[str, ...]]  # such as "don't", with its tokens


@cache
def english_rules() -> Rules:
    with _IMPORTING:
        try:
            _add_bare_package()
            return rules_in(_PACKAGE)
        except ImportError:  # the files of this version of spaCy need more of it
            return rules_in("spacy")


def rules_in(package: str) -> Rules:
    """Import the rules from spaCy under this name."""
    affixes = import_module(f"{package}.lang.punctuation")
    infixes = import_module(f"{package}.lang.en.punctuation").TOKENIZER_INFIXES
    url = import_module(f"{package}.lang.tokenizer_exceptions").URL_MATCH.__self__
    listed = import_module(f"{package}.lang.en.tokenizer_exceptions").TOKENIZER_EXCEPTIONS
    text_key = import_module(f"{package}.symbols").ORTH
    return Rules(
        prefix=re.compile(_any_of(affixes.TOKENIZER_PREFIXES)),
        suffix=re.compile(_any_of(affixes.TOKENIZER_SUFFIXES) + "$"),
        infix=re.compile(_any_of(infixes)),
        url=url,
        exceptions={word: tuple(t[text_key] for t in tokens) for word, tokens in listed.items()},
    )


def _any_of(patterns: list[str]) -> str:
    return f"(?:{'|'.join(filter(str.strip, patterns))})"


def _add_bare_package() -> None:
    """Make spaCy's folders importable without their `__init__.py`, with what the rules import."""
    spec = find_spec("spacy")
    if spec is None or spec.origin is None:
        raise ImportError("spaCy is not installed")
    folder = Path(spec.origin).parent
    contents: dict[str, dict[str, object]] = {
        _PACKAGE: {"__path__": []},
        f"{_PACKAGE}.lang": {"__path__": [str(folder / "lang")]},
        f"{_PACKAGE}.lang.en": {"__path__": [str(folder / "lang" / "en")]},
        f"{_PACKAGE}.symbols": {"ORTH": "ORTH", "NORM": "NORM"},
        f"{_PACKAGE}.util": {"update_exc": _merged},
    }
    for name, content in contents.items():
        vars(sys.modules.setdefault(name, ModuleType(name))).update(content)


def _merged(usual: _Exceptions, english: _Exceptions) -> _Exceptions:
    """Join two lists of exceptions. Each holds with a curly apostrophe too."""
    straight = usual | english
    curly: _Exceptions = {
        word.replace("'", "’"): [{"ORTH": token["ORTH"].replace("'", "’")} for token in tokens]
        for word, tokens in straight.items()
        if "'" in word
    }
    return straight | curly
