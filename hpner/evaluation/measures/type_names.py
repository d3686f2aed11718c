"""Telling a user that a system and the gold have other names for their types."""

import shlex
from collections import Counter
from collections.abc import Collection, Mapping

import numpy as np

from hpner.evaluation.measures.counts import confusions
from hpner.evaluation.measures.findings import judge
from hpner.system.errors import in_words
from hpner.text.mention_table import MentionTable, numbered

_LEAST_SHARE = 1 / 3  # of a type's mentions must lie on the gold type that it is to become
_ENOUGH_MENTIONS = 5  # so many on a gold type that is never predicted are no accident
_MOST_TYPES_LISTED = 8


def about_unused_renames(predicted: MentionTable, renames: Mapping[str, str | None]) -> str | None:
    """Name the types to rename that are never predicted, since they may be misspelt."""
    types = set(numbered(predicted.type)[0].tolist())
    unused = renames.keys() - types
    if not unused:
        return None
    return f"--map names {_listed(unused)}, but the predictions have {_listed(types)}"


def about_unmet_types(
    gold: MentionTable, predicted: MentionTable, renames: Mapping[str, str | None]
) -> str | None:
    """Say if many of the renamed predictions have types that the gold lacks, and what would help.

    A type's likely name is that of the gold mentions on which its own mostly lie.
    """
    gold = gold.in_text
    renamed = predicted.renamed(renames)
    gold_types = set(numbered(gold.type)[0].tolist())
    types, numbers = numbered(renamed.in_text.type)
    counts = zip(types.tolist(), np.bincount(numbers).tolist(), strict=True)
    strays = Counter({type_: count for type_, count in counts if type_ not in gold_types})
    if not (strays and gold_types):
        return None
    likely: dict[str, str] = {}
    is_plain = 2 * strays.total() > len(renamed.in_text)
    for (gold_type, type_), number in confusions(judge(gold, renamed)).most_common():
        if type_ in strays and type_ not in likely and number >= _LEAST_SHARE * strays[type_]:
            likely[type_] = gold_type
            is_longer_form = type_.casefold().startswith(gold_type.casefold())
            stands_for_it = number >= _ENOUGH_MENTIONS and gold_type not in renamed.type
            is_plain |= is_longer_form or stands_for_it
    if not is_plain:
        return None
    cause = (
        f"{strays.total():,} of the {len(renamed.in_text):,} predicted mentions have types that "
        f"the gold lacks ({_listed(strays)}, against {_listed(gold_types)}), and so are false"
    )
    if not likely:
        return f"{cause}; rename a type with --map TYPE=NEW, or leave it out with --map TYPE="
    return f"{cause}; try --map {_as_option(renames, likely, set(predicted.type.tolist()))}"


def _as_option(given: Mapping[str, str | None], likely: Mapping[str, str], types: set[str]) -> str:
    """Write one `--map` for the predictions' own `types`, with both renamings in turn."""
    pairs = []
    for type_ in sorted(types):
        between = (given.get(type_, type_) or "").strip()
        new = likely.get(between, between)
        if new != type_:
            pairs.append(f"{type_}={new}")
    return shlex.quote(",".join(pairs))


def _listed(types: Collection[str]) -> str:
    return in_words(sorted(types), _MOST_TYPES_LISTED) if types else "no type"
