"""Saving a finished review. Its tables hold the user's text, so they never lie in its tagger."""

import os
import stat
from dataclasses import dataclass
from pathlib import Path

from hpner.corpus.inputs.own_results import is_an_export
from hpner.evaluation.verifying.results import Finished
from hpner.evaluation.verifying.tables import MARKS_NAME, MENTIONS_NAME, NAMES_NAME, Tables
from hpner.models import exports, folders
from hpner.system.errors import InputError
from hpner.system.files import check_writable, contents, new_folder, write_whole


@dataclass(frozen=True)
class Destinations:
    """The folders for a review's tagger and for its tables. Either may be unwanted."""

    tagger: Path | None
    tables: Path | None
    overwrite: bool

    @classmethod
    def of(cls, tagger: Path | None, tables: Path | None, *, overwrite: bool) -> "Destinations":
        """Unless a folder is named for them, the tables go beside the tagger, in NAME-tables."""
        if tagger and not tables:
            named = tagger if tagger.name not in ("", "..") else tagger.resolve()
            tables = named.parent / f"{named.name}-tables"
        return cls(tagger, tables, overwrite)

    @property
    def folders(self) -> list[Path]:
        return [folder for folder in (self.tagger, self.tables) if folder]

    def check(self) -> None:
        """Refuse folders in which saving would fail or lose something. Call it before marking."""
        if self.tagger:
            folders.check_destination(self.tagger, folders.Export, overwrite=self.overwrite)
        if self.tables:
            self._check_apart(self.tables)
            self._check_free(self.tables)

    def save(self, finished: Finished) -> None:
        """Save what is wanted, or fail and write nothing if no type is promised."""
        if not self.folders:
            return
        model, point, review, found = finished
        exports.require_a_promise(point, self.folders[0])
        self.check()
        if self.tagger:
            exports.export(model, point, self.tagger, overwrite=self.overwrite)
        if self.tables:
            with new_folder(self.tables, replacing=self.overwrite) as staged:
                staged.chmod(stat.S_IRWXU)  # for its owner alone, as the workspace is
                for name, content in Tables(review, found, point).files().items():
                    write_whole(staged / name, content)

    def _check_apart(self, tables: Path) -> None:
        place = Path(os.path.realpath(tables))
        is_mixed = any(map(is_an_export, (place, *place.parents)))
        if self.tagger:
            tagger = Path(os.path.realpath(self.tagger))
            is_mixed = is_mixed or place.is_relative_to(tagger) or tagger.is_relative_to(place)
        if is_mixed:
            cause = "the tables hold your text, so they need a folder apart from any tagger's"
            raise InputError.at(tables, None, cause)

    def _check_free(self, tables: Path) -> None:
        try:
            check_writable(tables)
        except InputError as error:
            raise InputError(f"{error}; name another for the tables, with --tables") from None
        held = contents(tables)
        others = held - {MENTIONS_NAME, NAMES_NAME, MARKS_NAME}
        if others:
            cause = f"it holds {min(others)}, which is no table of a review; choose a new folder"
            raise InputError.at(tables, None, cause)
        if held and not self.overwrite:
            cause = "a review's tables are already here; choose another folder, or use --overwrite"
            raise InputError.at(tables, None, cause)
