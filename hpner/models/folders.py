"""The one way to check and write the folder of a model or an export."""

from collections.abc import Collection, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from hpner.models import registry
from hpner.models.model import Model
from hpner.models.point import read_point
from hpner.system.errors import InputError, naming
from hpner.system.files import (
    check_writable,
    claimed,
    contents,
    new_folder,
    remove,
    remove_partials,
)
from hpner.system.locations import POINT_NAME

README_NAME = "README.txt"


class Export:
    """A model's folder, with an operating point and its promise added."""

    manifest = POINT_NAME
    called = "an export"
    may_replace = ()
    is_saved_in_place = False

    @staticmethod
    def files_in(folder: Path) -> set[str]:
        point = read_point(folder.resolve())
        if not point:
            return set()
        kind = registry.kind_in(folder)
        return {POINT_NAME, README_NAME, *(kind.files_in(folder) if kind else ())}


Content = type[Model] | type[Export]


def check_destination(
    folder: Path, new: Content, *, overwrite: bool, beside: Collection[str] = ()
) -> None:
    """Refuse a folder in which saving would fail or lose something. Call it before long work.

    What is named in `beside` is the caller's own work in progress.
    """
    with naming(folder):
        is_file = folder.is_file()
    if is_file:
        raise InputError.at(folder, None, f"this is a file; {new.called} is a folder")
    check_writable(folder)
    contenders: list[Content] = [Export, *registry.all_kinds()]
    old = next((each for each in contenders if each.manifest in each.files_in(folder)), None)
    if old and old.manifest not in (new.manifest, *new.may_replace):
        raise InputError.at(folder, None, f"{old.called} is here; choose another folder")

    others = contents(folder) - (old or new).files_in(folder) - set(beside)
    if new.is_saved_in_place:  # other files stay, but a new model is not mixed with them
        others = set() if old else {name for name in others if not name.startswith(".")}
    if others:
        cause = f"it holds {min(others)}, which is no part of {new.called}; choose a new folder"
        raise InputError.at(folder, None, cause)

    if old and not overwrite:
        cause = f"{old.called} is already here; choose another folder, or use --overwrite"
        raise InputError.at(folder, None, cause)


@contextmanager
def reserved(
    folder: Path, new: Content, *, overwrite: bool, beside: Collection[str] = ()
) -> Iterator[None]:
    """Check a destination, and keep other runs out of it during the block."""
    check_destination(folder, new, overwrite=overwrite, beside=beside)
    with claimed(folder):
        # Another run may have ended just now.
        check_destination(folder, new, overwrite=overwrite, beside=beside)
        remove_partials(folder)
        yield


@contextmanager
def saving(
    folder: Path, new: Content, *, overwrite: bool, beside: Collection[str] = ()
) -> Iterator[Path]:
    """Yield an empty folder to fill. All its content then replaces the old, or none does."""
    with ExitStack() as stack:
        outdated = set[str]()
        if new.is_saved_in_place:
            stack.enter_context(reserved(folder, new, overwrite=overwrite))
            outdated = new.files_in(folder)
            beside = contents(folder)
        else:
            check_destination(folder, new, overwrite=overwrite, beside=beside)

        replacing = overwrite or bool(beside)
        with new_folder(folder, replacing=replacing, last=registry.KINDS, beside=beside) as staged:
            yield staged
            outdated -= contents(staged)

        for name in outdated:
            if (folder / name).is_file():
                remove(folder / name)
