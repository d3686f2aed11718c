"""Listing the files that some paths stand for. All that is left out is told."""

import os
import stat
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from hpner.corpus.reading.shards import shards_of
from hpner.corpus.reading.sidecar import SIDECAR_NAME
from hpner.system.errors import encodable, in_words
from hpner.text.plain_files import STANDARD_INPUT

RESULTS_MARK = ".hpner-results"  # in a folder that holds nothing but results of `hpner tag`
_SETTINGS_FILES = (SIDECAR_NAME, "dataset_info.json")

Identity = tuple[int, int]  # a file's device and inode, which are the same by any path


@dataclass(frozen=True)
class Input:
    """A file to tag. One that lies in a `folder` was not named by the user.

    Its `name` stays as the user wrote it, wherever `path` is read from. One with a `fault` cannot
    be read.
    """

    path: Path
    name: str
    folder: Path | None = None
    size: int = 0
    fault: str | None = None


def find_inputs(
    paths: Sequence[Path], say: Callable[[str], object], own_output: Collection[Identity] = ()
) -> list[Input]:
    """List each file once, and those of a folder in order of name. `-` is standard input.

    What lies in a folder and is among `own_output` is left out.
    """
    search = _Search(own_output)
    inputs = [each for path in paths for each in search.under(path)]
    for what, left_out in search.left_out.items():
        names = in_words([str(path) for path in left_out], most=4)
        say(f"{what}, left out: {len(left_out):,} ({names})")
    return inputs


def identity(status: os.stat_result) -> Identity:
    return status.st_dev, status.st_ino


class _Search:
    def __init__(self, own_output: Collection[Identity]) -> None:
        self._own_output = own_output
        self._found: set[str] = set()
        self.left_out: dict[str, list[Path]] = defaultdict(list)

    def under(self, path: Path) -> Iterator[Input]:
        if str(path) == "-":
            inputs = [Input(STANDARD_INPUT, "-")]
        elif path.is_dir():
            inputs = list(self._in_folder(path, path, ()))
            if not inputs:
                inputs = [Input(path, _name(path), fault="this folder holds no files to tag")]
        else:
            inputs = [_named_file(each) for each in shards_of(path) or [path]]
        for each in inputs:
            place = os.path.abspath(each.path)  # noqa: PTH100, since a link has a name of its own
            if place in self._found:
                self.left_out["files that are given again"].append(each.path)
            else:
                self._found.add(place)
                yield each

    def _in_folder(self, folder: Path, top: Path, above: tuple[Identity, ...]) -> Iterator[Input]:
        try:
            above = (*above, identity(folder.stat()))
            names = sorted(os.listdir(folder))  # noqa: PTH208, since strings sort faster
        except OSError as error:
            yield Input(folder, _name(folder), top, fault=error.strerror)
            return
        for name in names:
            path = folder / name
            reason = _why_no_text(name, names if name.endswith(".ann") else ())
            if reason:
                self.left_out[reason].append(path)
            else:
                yield from self._entry(path, top, above)

    def _entry(self, path: Path, top: Path, above: tuple[Identity, ...]) -> Iterator[Input]:
        try:
            status = path.stat()
        except OSError as error:
            yield Input(path, _name(path), top, fault=error.strerror)
            return
        is_folder = stat.S_ISDIR(status.st_mode)
        holds_results = is_folder and os.path.lexists(path / RESULTS_MARK)
        if identity(status) in self._own_output or holds_results:
            self.left_out["hpner's own results"].append(path)
        elif identity(status) in above:
            self.left_out["links to a folder above them"].append(path)
        elif is_folder:
            yield from self._in_folder(path, top, above)
        elif stat.S_ISREG(status.st_mode):
            yield Input(path, _name(path), top, status.st_size)
        else:
            yield Input(path, _name(path), top, fault="it is a pipe or a device, and not a file")


def _why_no_text(name: str, neighbours: Collection[str]) -> str | None:
    if name.startswith("."):
        return "hidden files and folders"
    if name in _SETTINGS_FILES:
        return "files that say how to read the others"
    if name.removesuffix(".ann") + ".txt" in neighbours:
        return "brat's labels of a text"
    return None


def _named_file(path: Path) -> Input:
    try:
        return Input(path, _name(path), size=path.stat().st_size)
    except OSError as error:
        return Input(path, _name(path), fault=error.strerror)


def _name(path: Path) -> str:
    return encodable(path.as_posix())
