"""How long each control of each page takes to answer on CoNLL-2003, once the models have read it.

A click is timed until the page last changes. It may take over a second only if it shows progress
by then. The buttons on Data are left out, since they fetch from the internet or need files, and so
are the contents of menus.
"""

import re
import tempfile
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

import psutil
from playwright.sync_api import Page

from benchmarks.common import conclude, corpus_path, machine
from hpner.ui import frame
from tests.browser import driver, page_controls
from tests.browser.page_controls import Control

CORPUS = "conll2003"
MOST_MS = 1000
LISTED = 15
WATCH = Path(__file__).with_name("clicks.js").read_text()
# A job would slow all that follows it, so one is started and cancelled at the very end.
_STARTS_A_JOB = re.compile("Start training|Train again|Fine-tune|Start the experiments")
# These are used last on each page, since they change what all others do.
_SHARED = ("Type", "Split", "Models", "Models and pins", "Corpus")


class Click(NamedTuple):
    page: str
    control: Control
    ms: float
    progress_ms: float | None
    cpu_ms: float

    @property
    def is_silent(self) -> bool:
        """Whether it kept the user waiting with no sign."""
        return self.ms > MOST_MS and (self.progress_ms is None or self.progress_ms > MOST_MS)

    def __str__(self) -> str:
        progress = "" if self.progress_ms is None else f", progress at {self.progress_ms:.0f} ms"
        times = f"{self.ms:6.0f} ms ({self.cpu_ms:5.0f} of CPU)"
        return f"{times}  {self.page}: {self.control.kind} {self.control.name}{progress}"


def cpu_seconds(processes: Iterable[psutil.Process]) -> float:
    """Add up the CPU time of some processes so far, which a busy machine does not stretch."""
    seconds = 0.0
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            seconds += sum(process.cpu_times()[:4])
    return seconds


def timed(page: Page, title: str, control: Control, act: Callable[[], None]) -> Click:
    page.evaluate(WATCH)
    server_and_browser = psutil.Process().children(recursive=True)
    before = cpu_seconds(server_and_browser)
    act()
    driver.settle(page)
    cpu_ms = 1000 * (cpu_seconds(server_and_browser) - before)
    ms, progress_ms = page.evaluate("[timing.changed, timing.progress]")
    return Click(title, control, ms, progress_ms, cpu_ms)


def use(page: Page, title: str, control: Control) -> Click:
    target = page_controls.prepare(page, control)
    return timed(page, title, control, partial(page_controls.finish, page, control, target))


def use_own_controls(page: Page, title: str) -> list[Click]:
    """Use each control once, with those that an option, a tab or a switch brings into view."""
    clicks: list[Click] = []
    path = urlsplit(page.url).path
    # Those that replace part of the page come after all that the part holds.
    revealing = ["expander", "tab", "switch", "option"]
    kinds = [kind for kind in page_controls.SELECTORS if kind not in revealing] + revealing
    if title == "Data":
        kinds.remove("button")
    while True:
        used = {click.control for click in clicks}
        unused = [
            control
            for control in page_controls.listed(page, kinds)
            if control not in used
            and control.name not in _SHARED
            and not _STARTS_A_JOB.match(control.name)
        ]
        if not unused:
            return clicks
        clicks.append(use(page, title, unused[0]))
        if unused[0].kind == "menu":
            page.keyboard.press("Escape")
        if urlsplit(page.url).path != path:
            page.go_back()
            driver.settle(page)


def use_shared_controls(page: Page, title: str) -> list[Click]:
    shown = page_controls.listed(page, ["list", "names"])
    in_order = [control for name in _SHARED for control in shown if control.name == name]
    return [use(page, title, control) for control in in_order]


def measure(page: Page, server: driver.Server) -> list[Click]:
    query = f"corpus={CORPUS}"
    for name, split in (("compare", "test"), ("compare", "dev"), ("export", "dev")):
        driver.open_page(page, server, name, f"{query}&split={split}")
    clicks = []
    for name, title in frame.PAGES.items():
        driver.open_page(page, server, "papers" if name == "data" else "data", query)
        link = page.get_by_role("link", name=title)
        clicks.append(timed(page, title, Control("link", title), link.click))
        clicks += use_own_controls(page, title)
        clicks += use_shared_controls(page, title)
    driver.open_page(page, server, "train", query)
    for label in ("Start training", "Cancel"):
        page.get_by_role("button", name=label).wait_for()
        clicks.append(use(page, "Train", Control("button", label)))
    return clicks


def main() -> None:
    environment = {"HPNER_CORPORA": str(corpus_path(CORPUS).parent), "HF_HUB_OFFLINE": "1"}
    with (
        tempfile.TemporaryDirectory() as folder,
        driver.serve(Path(folder), environment) as server,
        driver.chromium() as browser,
    ):
        try:
            clicks = measure(browser.new_page(viewport={"width": 1280, "height": 720}), server)
        finally:
            for job in psutil.Process(server.pid).children(recursive=True):
                job.kill()
    clicks.sort(key=lambda click: click.ms, reverse=True)
    print(machine())
    median = clicks[len(clicks) // 2].ms
    print(f"The slowest of {len(clicks)} clicks, whose median is {median:.0f} ms:")
    print(*clicks[:LISTED], sep="\n")
    silent = [click for click in clicks if click.is_silent]
    if silent:
        print("Over a second, with no progress shown by then:", *silent, sep="\n")
    conclude({"each click answers within a second, or shows progress": not silent})


if __name__ == "__main__":
    main()
