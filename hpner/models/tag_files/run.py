"""A run over some files: its parts in order, and the count of what is done and what has failed."""

from collections.abc import Callable, Generator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field

import numpy as np

from hpner.corpus.inputs.finding import Input
from hpner.models.tag_files.dealing import IsDone, dealt
from hpner.models.tag_files.job import Job, Part
from hpner.models.tag_files.running import Crew, parts_of
from hpner.system.errors import InputError, counted

Listener = Callable[[int, int], None]  # it hears how many files, and about how many bytes, are done


@dataclass
class Run:
    """`say` hears each file's notes, and each bad file's error."""

    job: Job
    inputs: Sequence[Input]
    crew: Crew
    say: Callable[[str], object]
    listener: Listener
    failed: int = 0
    _files_done: int = 0
    _bytes_done: int = 0
    _characters_in_file: int = 0
    _ids: bytearray = field(default_factory=bytearray)

    def parts(
        self, finished: Mapping[int, Part] | None = None, is_done: IsDone = lambda *_: False
    ) -> Generator[list[Part], None, None]:
        """Give the parts of all but the `finished` files, a share's at a time.

        Count each with `count`, once it is dealt with. One that `is_done` comes with no content.
        """
        finished = finished or {}
        if finished:
            self.say(f"Going on after {counted(len(finished), 'file')} of an earlier run")
        for part in finished.values():
            self.count(part)
        steps = dealt(self.job, self.inputs, is_done, set(finished))
        with closing(parts_of(self.job, steps, self.crew)) as shares:
            failed_last = None
            for parts in shares:
                if parts[0].source == failed_last:  # they are the rest of a large, bad file
                    continue
                failed_last = parts[-1].source if parts[-1].error else None
                yield parts

    def count(self, part: Part) -> None:
        for note in part.notes:
            self.say(note)
        if part.error and len(self.inputs) == 1:
            raise InputError(part.error)
        if part.error:
            self.say(part.error)
            self.failed += 1
        if self.job.form != "jsonl":
            self._ids += part.ids
        size = self.inputs[part.source].size
        self._characters_in_file += part.characters
        if part.is_last:
            self._files_done += 1
            self._bytes_done += size or self._characters_in_file
            self._characters_in_file = 0
        in_file = min(self._characters_in_file, size or self._characters_in_file)
        self.listener(self._files_done, self._bytes_done + in_file)

    def conclude(self) -> None:
        """Tell of ids that repeat, and fail if any file has."""
        ids = np.frombuffer(self._ids, np.uint64)
        repeats = len(ids) - len(np.unique(ids))
        if repeats:
            what = "records with the id of an earlier one, whose rows so share a document"
            self.say(f"{what}: {repeats:,}; --keys id=KEY names another key")
        if self.failed:
            raise InputError(f"{self.failed:,} of {len(self.inputs):,} files could not be tagged")
