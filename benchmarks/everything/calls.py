"""The calls of Python and of a package, and the process that times them.

A package's process must not load torch, so this imports nothing of the other benchmarks'.
"""

import importlib
import os
import sys
import tempfile
import time
import warnings
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import hpner
from benchmarks.everything.timing import Timing
from benchmarks.peak import peak_bytes

Call = Callable[[], object]


def time_each(calls: Sequence[Call], site: Path) -> list[Timing]:
    """Time some calls in this process, each in a new workspace. Packages come from `site`."""
    sys.path.append(str(site))
    warnings.simplefilter("ignore")
    timings = []
    for call in calls:
        with tempfile.TemporaryDirectory() as home:
            os.environ["HPNER_HOME"] = home
            start, cpu_start = time.perf_counter(), time.process_time()
            call()
            seconds, cpu_seconds = time.perf_counter() - start, time.process_time() - cpu_start
        timings.append(Timing(seconds, cpu_seconds, peak_bytes(os.getpid())))
    return timings


def function(name: str, *arguments: Any, **options: Any) -> None:
    """Call one of hpner's functions."""
    getattr(hpner, name)(*arguments, **options)


def on_model(model: str, method: str, texts: list[str]) -> None:
    getattr(hpner.load(model), method)(texts)


def on_package(package: str, method: str, texts: list[str]) -> None:
    getattr(importlib.import_module(package).load(), method)(texts)


def in_spacy(package: str, texts: list[str]) -> None:
    import spacy

    nlp = spacy.blank("en")
    nlp.add_pipe(package)
    list(nlp.pipe(texts))


def approve(_row: dict[str, Any]) -> bool:
    """Judge a mention. The verdict has no bearing on the time."""
    return True
