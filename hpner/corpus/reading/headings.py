"""What the names of a table's columns, or of a record's keys, stand for."""

import re
from collections.abc import Sequence
from functools import lru_cache

from hpner.text.schemes import parse_tag

# Patterns, in lower case with no signs. Of several names of one kind, the first counts.
_NAMES = {
    "token": "token tokens word words form tokentext text",
    "gold": "gold.* true.* ytrue actual.* reference expected.* groundtruth.* truth",
    "predicted": "pred.* .*pred(s|icted|ictions?)? system hyp(othesis)? "
    "(model|llm|raw|system)?(outputs?|response) (model|llm)(answer|entities) completion",
    "tag": "nertag nertags ner necoarselit nerlabel nerlabels netag ne iob(2|tag)? bio(tags?)? "
    "entitytag tag tags label labels wordlabels entity entities spans",
    "sentence": "sentenceid sentid sentenceidx sentenceindex sentencenumber sentenceno sentencenum "
    "sentno sentnum sid sentence sent",
    "id": "id idx index",
    "document": "documentid docid document doc",
    "pos": "pos postag postags upos xpos",
    "chunk": "chunk chunktag chunktags",
    "score": "score scores confidence confidences conf probability probabilities prob",
}


def named(kind: str, names: Sequence[str]) -> list[int]:
    """Find the places of the names that stand for this kind of thing, the likeliest first."""
    return list(_places(kind, tuple(names)))


@lru_cache(maxsize=256)
def _places(kind: str, names: tuple[str, ...]) -> list[int]:
    ranks = [_rank(kind, name) for name in names]
    return sorted((place for place, rank in enumerate(ranks) if rank), key=ranks.__getitem__)


def is_named(kind: str, name: str) -> bool:
    return bool(_rank(kind, name))


def column_named(key: str, names: Sequence[str], width: int) -> int | None:
    """Find the column that the user means by a heading, in any case, or by its number from 1."""
    lowered = [name.lower() for name in names]
    if key.lower() in lowered:
        return lowered.index(key.lower())
    return int(key) - 1 if key.isdecimal() and len(key) < 9 and 0 < int(key) <= width else None


@lru_cache(maxsize=4096)
def _rank(kind: str, name: str) -> int:
    plain = re.sub(r"[\W_]", "", name[:50].lower())
    for rank, pattern in enumerate(_NAMES[kind].split(), start=1):
        if pattern == plain or (not pattern.isalpha() and re.fullmatch(pattern, plain)):
            return rank
    return 0


def is_heading(cells: Sequence[str]) -> bool:
    """Say whether a row names a table's columns. A title such as `Words and tags` does not."""
    tag_like = (cell for cell in cells[1:] if len(cell) < 3 or "-" in cell)
    if len(cells) > 100 or any(map(parse_tag, tag_like)):
        return False
    known = {place for kind in _NAMES.keys() - {"id"} for place in named(kind, cells)}
    texts = named("token", cells) or named("sentence", cells)
    has_tags = any(named(kind, cells) for kind in ("tag", "gold", "predicted"))
    is_prose = {"and", "with", "of", "for", "by"} & {cell.lower() for cell in cells}
    return bool(texts) and (has_tags or len(known) > 1) and not is_prose
