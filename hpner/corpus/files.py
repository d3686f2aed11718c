"""One file in, sentences out."""

import re
from pathlib import Path

from hpner.corpus.columns import read_columns
from hpner.corpus.jsonl import read_jsonl
from hpner.corpus.sentences import Sentence
from hpner.errors import InputError

_STARTS_AS_JSON = re.compile(r'\s*(\[\s*)?\{\s*"[^"\n]*"\s*:')


def read_text(path: Path, encoding: str | None = None) -> str:
    """UTF-8, with or without a byte order mark, unless the user names an encoding."""
    try:
        return path.read_text(encoding or "utf-8").removeprefix("\ufeff")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        name = encoding or "UTF-8"
        advice = "save it as UTF-8, or give a command its encoding, as in --encoding latin-1"
        cause = f"not valid {name}; {advice}"
        raise InputError.at(path, line, cause) from None
    except (LookupError, UnicodeError) as error:
        raise InputError.at(path, None, str(error)) from None
    except OSError as error:
        raise InputError.from_os(error, path) from None


def read_file(
    path: Path, encoding: str | None = None, *, need_labels: bool = True
) -> list[Sentence]:
    """The sentences of a column or JSON Lines file."""
    text = read_text(path, encoding)
    is_json = path.suffix.lower() in (".jsonl", ".json") or _STARTS_AS_JSON.match(text)
    reader = read_jsonl if is_json else read_columns
    # Not splitlines(): it also breaks at characters that a token may hold, such as U+2028.
    sentences = reader(path, text.split("\n"), need_labels=need_labels)
    if not sentences:
        raise InputError.at(path, None, "the file is empty: it holds no sentences")
    return sentences
