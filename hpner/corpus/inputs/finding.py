"""Listing the files that some paths stand for. All that is left out is told."""

import os
import stat
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from hpner.corpus.inputs.own_results import is_an_export, is_own_result
from hpner.corpus.reading.folders import entries_in, is_a_description
from hpner.corpus.reading.shards import shards_of
from hpner.system import locations
from hpner.system.errors import encodable, in_words
from hpner.text.plain_files import STANDARD_INPUT

OWN_RESULTS = "hpner's own results"
_BRAT_LABELS = "brat's labels and settings"
_OPEN_FILES = ("/dev/stdin", "/dev/fd/", "/proc/self/")  # in a worker, they lead elsewhere

Identity = tuple[int, int]  # a file's device and inode, which are the same by any path


class Stamp(NamedTuple):
    """What any write to a file changes. The last time cannot be set back, as the first can."""

    identity: Identity
    size: int
    modified: int
    changed: int


@dataclass(frozen=True)
class Input:
    """A file to tag. One that lies in a `folder` was not named by the user.

    Its `name` stays as the user wrote it, wherever `path` is read from. One with a `fault` cannot
    be read, and one that `is_stream` can be read only once.
    """

    path: Path
    name: str
    folder: Path | None = None
    size: int = 0
    stamp: Stamp | None = None
    fault: str | None = None
    is_stream: bool = False


def find_inputs(
    paths: Sequence[Path],
    say: Callable[[str], object],
    own_output: Collection[Identity] = (),
    *,
    keeps_brat_whole: bool = False,
) -> list[Input]:
    """List each file once, and those of a folder in order of name. `-` is standard input.

    From a folder, the workspace and `own_output` are left out. With `keeps_brat_whole`, a folder
    of nothing but brat's files is one input.
    """
    with suppress(OSError):  # there may be no workspace yet
        own_output = [*own_output, identity(locations.home().stat())]
    search = _Search(own_output, keeps_brat_whole)
    inputs = [each for path in paths for each in search.under(path)]
    for what, paths_left_out in search.left_out.items():
        if paths_left_out:
            say(left_out(what, paths_left_out))
    return inputs


def left_out(what: str, paths: Sequence[Path]) -> str:
    return f"{what}, left out: {len(paths):,} ({in_words([str(p) for p in paths], most=4)})"


def identity(status: os.stat_result) -> Identity:
    return status.st_dev, status.st_ino


class _Search:
    def __init__(self, own_output: Collection[Identity], keeps_brat_whole: bool) -> None:
        self._own_output = own_output
        self._keeps_brat_whole = keeps_brat_whole
        self._found: set[str] = set()
        self.left_out: dict[str, list[Path]] = defaultdict(list)

    def under(self, path: Path) -> Iterator[Input]:
        if str(path) == "-":
            inputs = [Input(STANDARD_INPUT, "-", is_stream=True)]
        elif os.path.isdir(path):  # noqa: PTH112, since it never raises
            inputs = self._in_named_folder(path)
        else:
            inputs = [_named_file(each) for each in shards_of(path) or [path]]
        for each in inputs:
            place = os.path.abspath(each.path)  # noqa: PTH100, since a link has a name of its own
            if place in self._found:
                self.left_out["files that are given again"].append(each.path)
            else:
                self._found.add(place)
                yield each

    def _in_named_folder(self, folder: Path) -> list[Input]:
        labels = self.left_out[_BRAT_LABELS]
        labels_before = len(labels)
        inputs = list(self._in_folder(folder, folder))
        if not inputs:
            return [Input(folder, _name(folder), fault="this folder holds no files to tag")]
        if self._keeps_brat_whole and len(labels) > labels_before:
            labelled = {path.with_suffix("") for path in labels[labels_before:]}
            texts = [each.path for each in inputs if not is_a_description(each.path.name)]
            if all(path.with_suffix("") in labelled for path in texts):
                del labels[labels_before:]
                return [Input(folder, _name(folder), size=sum(each.size for each in inputs))]
        return inputs

    def _in_folder(self, folder: Path, top: Path) -> Iterator[Input]:
        try:
            entries = entries_in(folder)
        except OSError as error:
            yield Input(folder, _name(folder), top, fault=error.strerror)
            return
        names = {entry.path.name for entry in entries}
        holds_brat = any(name.endswith(".ann") for name in names)
        for path, reason in entries:
            if reason:
                self.left_out[reason].append(path)
            elif holds_brat and _is_brats(path.name, names):
                self.left_out[_BRAT_LABELS].append(path)
            else:
                yield from self._entry(path, top)

    def _entry(self, path: Path, top: Path) -> Iterator[Input]:
        try:
            status = path.stat()
        except OSError as error:
            yield Input(path, _name(path), top, fault=error.strerror)
            return
        if identity(status) in self._own_output or _is_own(path, status):
            self.left_out[OWN_RESULTS].append(path)
        elif stat.S_ISDIR(status.st_mode):
            yield from self._in_folder(path, top)
        elif not stat.S_ISREG(status.st_mode):
            yield Input(path, _name(path), top, fault="it is a pipe or a device, and not a file")
        else:
            yield Input(path, _name(path), top, status.st_size, _stamp(status))


def _is_own(path: Path, status: os.stat_result) -> bool:
    if stat.S_ISDIR(status.st_mode):
        return is_an_export(path)
    return stat.S_ISREG(status.st_mode) and is_own_result(path)


def _is_brats(name: str, beside: Collection[str]) -> bool:
    is_label = name.endswith(".ann") and f"{name.removesuffix('.ann')}.txt" in beside
    return is_label or name.endswith(".conf")


def _named_file(path: Path) -> Input:
    try:
        status = path.stat()
    except OSError as error:
        return Input(path, _name(path), fault=error.strerror)
    if not stat.S_ISREG(status.st_mode) or path.as_posix().startswith(_OPEN_FILES):
        return Input(path, _name(path), is_stream=True)
    return Input(path, _name(path), None, status.st_size, _stamp(status))


def _stamp(status: os.stat_result) -> Stamp:
    return Stamp(identity(status), status.st_size, status.st_mtime_ns, status.st_ctime_ns)


def _name(path: Path) -> str:
    return encodable(path.as_posix())
