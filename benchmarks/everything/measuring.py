"""Timing the cells of the table, through each interface."""

import multiprocessing
import os
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

from benchmarks.common import measured
from benchmarks.everything import calls, pages
from benchmarks.everything.inputs import Inputs, Models
from benchmarks.everything.rows import Row
from benchmarks.everything.tab import new_tab
from benchmarks.everything.timing import LARGE, MIDDLE, SMALL, Timing, Timings
from tests.browser import driver

INTERFACES = ("command", "python", "app", "package")  # each is a field of Row
_WARM_UP = 0.4  # times a row's size


class Cell(NamedTuple):
    row: Row
    interface: str


class Timer:
    """It times cells, and keeps all their inputs and results under one folder."""

    def __init__(self, folder: Path, by_cpu: bool) -> None:
        self._by_cpu = by_cpu
        self._models = Models(folder)
        self._inputs = cache(lambda size: Inputs(size, self._models, folder))

    def time(self, cells: Sequence[Cell]) -> Iterator[tuple[Cell, Timings]]:
        """Give each cell's timings as they come. Python goes first, and fills numba's cache."""
        for cell in cells:
            if cell.interface in ("python", "package"):
                yield cell, self._time_calls(cell)
        for cell in cells:
            if cell.interface == "command":
                yield cell, self._time_commands(cell.row)
        in_the_app = self._time_in_the_app([cell.row for cell in cells if cell.interface == "app"])
        for row, timings in in_the_app.items():
            yield Cell(row, "app"), timings

    def _given(self, row: Row, scale: float) -> Inputs:
        return self._inputs(round(scale * row.size))

    def _time_calls(self, cell: Cell) -> Timings:
        """Time the calls in a new process, after one that does the imports."""
        call_for = getattr(cell.row, cell.interface)
        scales = _WARM_UP, SMALL, MIDDLE, LARGE
        prepared = [call_for(self._given(cell.row, scale)) for scale in scales]
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
            timed = process.submit(calls.time_each, prepared, self._models.site)
            _, small, middle, large = timed.result()
        return Timings(small, large, middle)

    def _time_commands(self, row: Row) -> Timings:
        timings = Timings(self._time_command(row, SMALL), self._time_command(row, LARGE))
        if timings.grow_too_fast(self._by_cpu):
            return timings._replace(middle=self._time_command(row, MIDDLE))
        return timings

    def _time_command(self, row: Row, scale: float) -> Timing:
        """Time a new process, in a new workspace. Should it ask for marks, all are right."""
        assert row.command
        given = self._given(row, scale)
        arguments = row.command(given)
        with patch.dict(os.environ, HPNER_HOME=str(given.new_path())):
            used = measured("-m", "hpner", *arguments, typed="y\n" * pages.MARKS)
        return Timing(used.seconds, used.cpu_seconds, used.peak)

    def _time_in_the_app(self, rows: Sequence[Row]) -> dict[Row, Timings]:
        small, large = self._walk(rows, SMALL), self._walk(rows, LARGE)
        in_doubt = [r for r in rows if Timings(small[r], large[r]).grow_too_fast(self._by_cpu)]
        middle = self._walk(in_doubt, MIDDLE)
        return {row: Timings(small[row], large[row], middle.get(row)) for row in rows}

    def _walk(self, rows: Sequence[Row], scale: float) -> dict[Row, Timing]:
        """Go through some rows at one scale, on a new server."""
        if not rows:
            return {}
        timings = {}
        folder = self._given(rows[0], scale).new_path()
        with driver.chromium() as browser, new_tab(browser, folder) as tab:
            for row in rows:
                assert row.app
                tab.start_afresh()
                row.app(tab, self._given(row, scale))
                timings[row] = tab.timing
        return timings
