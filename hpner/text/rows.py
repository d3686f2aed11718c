"""The table of mentions that users get: a row for each, placed in their own documents."""

from collections.abc import Hashable, Iterable
from typing import TYPE_CHECKING, NamedTuple

from hpner.text.sentences import Mention, Sentence

if TYPE_CHECKING:
    import pandas as pd

_DTYPES = {"start": "int64", "end": "int64", "score": "float64", "promised": "bool"}


class Row(NamedTuple):
    """A mention. `start` and the exclusive `end` count code points of its whole document."""

    document: Hashable
    start: int
    end: int
    text: str
    type: str
    score: float | None
    promised: bool


COLUMNS = Row._fields


def row_of(document: Hashable, sentence: Sentence, mention: Mention, *, promised: bool) -> Row:
    source = sentence.text_and_offsets()
    start, end = source.extent(mention.first, mention.last)
    shift = source.start or 0
    text = source.text[start:end]
    return Row(document, shift + start, shift + end, text, mention.type, mention.score, promised)


def as_frame(rows: Iterable[Row]) -> "pd.DataFrame":
    """Give the rows as a DataFrame, which has its columns even if there is no row."""
    import pandas as pd

    return pd.DataFrame(list(rows), columns=list(COLUMNS)).astype(_DTYPES)
