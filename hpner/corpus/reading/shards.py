"""A split in several Parquet files: a folder, or a name such as train-*-of-00003.parquet."""

import re
from collections.abc import Iterable
from pathlib import Path

from hpner.system.errors import InputError

_SHARD = re.compile(r"(?P<name>.+)-(?P<index>\d{1,9}|\*)-of-(?P<count>\d{1,9})(-[\w*]+)?\.parquet")


def joined(paths: Iterable[Path]) -> list[Path]:
    """Put one path, with a * for the number, in the place of all the shards of a split."""
    return list(dict.fromkeys(map(_whole, paths)))


def _whole(path: Path) -> Path:
    shard = _SHARD.fullmatch(path.name)
    if not shard or int(shard["count"]) < 2:
        return path
    return path.with_name(f"{shard['name']}-*-of-{shard['count']}.parquet")


def is_one_of_several(path: Path) -> bool:
    return _whole(path) != path


def shards_of(path: Path) -> list[Path]:
    """List the files that a folder or a name with a * stands for. Any other path has none."""
    if path.is_dir():
        found = sorted(path.glob("[!._]*.parquet"), key=_natural)
        wholes = joined(found)
        if len(wholes) < len(found) or any(map(_SHARD.fullmatch, (each.name for each in found))):
            if len(wholes) > 1:
                cause = f"it holds both {wholes[0].name} and {wholes[1].name}"
                raise InputError.at(path, None, f"{cause}; give one, in quotation marks")
            return shards_of(wholes[0]) or found
        return found
    shard = _SHARD.fullmatch(path.name)
    if not shard or shard["index"] != "*":
        return []
    found = sorted((p for p in path.parent.glob("*.parquet") if _whole(p) == path), key=_natural)
    if len(found) != int(shard["count"]):
        cause = f"this split has {int(shard['count']):,} shards, and {len(found):,} are here"
        raise InputError.at(path, None, cause)
    return found


def _natural(path: Path) -> list[str]:
    """Sort part-2 before part-10."""
    return [part.zfill(20) for part in re.split(r"(\d+)", path.name)]
