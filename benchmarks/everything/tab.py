"""A browser's tab on a server of its own, and the clock for what is done in it."""

import os
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from unittest.mock import patch
from urllib.parse import urlencode

import psutil
from playwright.sync_api import Browser, Locator, Page

from benchmarks.clicks import WATCH, cpu_seconds
from benchmarks.everything.timing import Timing
from benchmarks.peak import peak_bytes
from hpner.models import catalog
from hpner.workspace import adding
from tests.browser import driver

Query = dict[str, str | Sequence[str]]


class Tab:
    """`timing` adds up all that has been done on the clock since `start_afresh`."""

    def __init__(self, page: Page, server: driver.Server, home: Path) -> None:
        self.page = page
        self.server = server
        self._home = home
        self.timing = Timing(0, 0, 0)

    def start_afresh(self) -> None:
        self.timing = Timing(0, 0, 0)
        Path(f"/proc/{self.server.pid}/clear_refs").write_text("5")  # which resets its peak

    def cpu_seconds(self) -> float:
        """Give the CPU time of the server and its jobs. The browser's grows with any wait."""
        server = psutil.Process(self.server.pid)
        return cpu_seconds([server, *server.children(recursive=True)])

    def add_corpus(self, folder: Path) -> str:
        """List a corpus in the app, and give its name."""
        link = self._home / "corpora" / folder.name
        link.parent.mkdir(parents=True, exist_ok=True)
        if not link.exists():
            link.symlink_to(folder)
        return folder.name

    def add_model(self, name: str, model: str) -> None:
        with patch.dict(os.environ, HPNER_HOME=str(self._home)):
            if name not in catalog.at_hand().taggers:
                adding.add_model(name, catalog.locate(model).model)

    def open(self, name: str, query: Query) -> None:
        driver.open_page(self.page, self.server, name, urlencode(query, doseq=True))

    def button(self, name: str) -> Locator:
        return self.page.get_by_role("button", name=name).first

    def time(self, act: Callable[[], object], awaited: Locator) -> None:
        """Time an act until the page last changes, once it shows what is awaited."""
        self.page.evaluate(WATCH)
        before = self.cpu_seconds()
        self.page.evaluate("timing.start = performance.now()")
        act()
        fault = self.page.locator("[data-testid=stAlertContentError], [data-testid=stException]")
        awaited.or_(fault).first.wait_for(state="attached")
        driver.settle(self.page)
        if fault.count():
            raise RuntimeError(f"The page says: {fault.first.inner_text()}")
        self.count(self.page.evaluate("timing.changed") / 1000, self.cpu_seconds() - before)

    def time_click(self, button: str, awaited: Locator) -> None:
        self.time(self.button(button).click, awaited)

    def time_upload(self, file: Path, awaited: Locator) -> None:
        self.time(lambda: self.page.locator("input[type=file]").set_input_files(file), awaited)

    def time_opening(self, title: str, query: Query, awaited: Locator) -> None:
        """Time the link to a page, from one that needs neither a corpus nor a model."""
        self.open("review", query)
        self.time(self.page.get_by_role("link", name=title, exact=True).click, awaited)

    def time_download(self, button: Locator) -> None:
        start, before = time.perf_counter(), self.cpu_seconds()
        with self.page.expect_download() as download:
            button.click()
        download.value.path()
        self.count(time.perf_counter() - start, self.cpu_seconds() - before)

    def count(self, seconds: float, cpu: float) -> None:
        """Put some time on the clock."""
        so_far = self.timing
        peak = peak_bytes(self.server.pid)
        self.timing = Timing(so_far.seconds + seconds, so_far.cpu_seconds + cpu, peak)


@contextmanager
def new_tab(browser: Browser, folder: Path) -> Iterator[Tab]:
    """Start a server in an empty folder."""
    folder.mkdir()
    with (
        driver.serve(folder, {}) as server,
        browser.new_page(viewport={"width": 1280, "height": 720}) as page,
    ):
        page.set_default_timeout(driver.PATIENCE_MS)
        yield Tab(page, server, folder / "hpner-workspace")
