"""What the names of a table's columns, or of a record's keys, stand for."""

import re
from collections.abc import Sequence

from hpner.corpus.schemes import parse_tag

# Where a table has several names of one kind, the first of them counts.
_NAMES = {
    "token": "token tokens word words form tokentext text",
    "gold": "gold goldtag goldlabel true truetag truelabel ytrue reference expected",
    "predicted": "pred predicted prediction predictions predtag predlabel predictedtag "
    "predictedlabel ypred system",
    "tag": "nertag nertags ner nerlabel nerlabels netag ne iob iobtag iob2 bio biotag biotags "
    "entitytag tag tags label labels wordlabels entity entities spans",
    "sentence": "sentenceid sentid sentenceidx sentenceindex sentencenumber sentenceno sentencenum "
    "sentno sentnum sid sentence sent",
    "document": "documentid docid document doc",
    "pos": "pos postag postags upos xpos",
    "chunk": "chunk chunktag chunktags",
    "score": "score scores confidence confidences conf probability probabilities prob",
}


def named(kind: str, names: Sequence[str]) -> list[int]:
    """The places of the names that stand for this kind of thing, the likeliest first."""
    plain = [re.sub(r"[\W_]", "", name.lower()) for name in names]
    return [i for wanted in _NAMES[kind].split() for i, name in enumerate(plain) if name == wanted]


def is_heading(cells: Sequence[str]) -> bool:
    """A title such as `Words and tags` is none."""
    if len(cells) > 100 or any(
        parse_tag(cell) for cell in cells[1:] if len(cell) < 3 or "-" in cell
    ):
        return False
    known = {place for kind in _NAMES for place in named(kind, cells)}
    texts = named("token", cells) or named("sentence", cells)
    tags = any(named(kind, cells) for kind in ("tag", "gold", "predicted"))
    is_prose = {"and", "with", "of", "for", "by"} & {cell.lower() for cell in cells}
    return bool(texts) and (tags or len(known) > 1) and not is_prose
