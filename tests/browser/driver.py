"""A real server and a real Chromium, for the browser tests and the benchmarks."""

import os
import re
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Literal, NamedTuple

from playwright.sync_api import Browser, FilePayload, Locator, Page, sync_playwright

from hpner.system import locations

PATIENCE_MS = int(os.environ.get("HPNER_TEST_PATIENCE_MS", 120_000))
# Another checkout's app can be named, to see that a test fails where its fault still is.
APP = Path(os.environ.get("HPNER_TEST_APP", locations.APP))
# The shell has no window of its own to draw, and so takes about a quarter less time.
_BROWSERS = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
_QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]

_IS_SETTLED = Path(__file__).with_name("settled.js").read_text()
_FAINT_TEXTS = Path(__file__).with_name("contrast.js").read_text()


class Server(NamedTuple):
    url: str
    pid: int


def chromium_path() -> str | None:
    return next(filter(None, map(shutil.which, _BROWSERS)), None)


@contextmanager
def chromium(flags: Sequence[str] = ()) -> Iterator[Browser]:
    program = chromium_path()
    if not program:
        raise FileNotFoundError(f"none of these is on PATH: {', '.join(_BROWSERS)}")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=[*_QUIET, *flags])
        yield browser
        browser.close()


@contextmanager
def serve(
    folder: Path, environment: Mapping[str, str], app: Path = APP, port: int = 0
) -> Iterator[Server]:
    """`streamlit run app.py` from `folder`, where the workspace then is.

    `app` may be that of another checkout, whose package then runs. With the `port` of a server
    that has ended, this is its restart.
    """
    with socket.create_server(("127.0.0.1", port)) as probe:
        port = probe.getsockname()[1]
    command = [sys.executable, "-m", "streamlit", "run", str(app)]
    command += [f"--server.port={port}", "--server.headless=true"]
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("HPNER_")}
    inherited["PYTHONPATH"] = str(app.parent)
    with subprocess.Popen(command, cwd=folder, env=inherited | dict(environment)) as process:
        try:
            while not _listens(port):
                if process.poll() is not None:
                    raise RuntimeError("the server ended before it listened")
                time.sleep(0.02)
            yield Server(f"http://127.0.0.1:{port}", process.pid)
        finally:
            process.kill()


def slider(page: Page, name: str) -> Locator:
    return page.get_by_role("slider", name=name)


def point_at(page: Page, name: str, share: float) -> None:
    """Moves the pointer to `share` of the way along a slider, with the button as it was."""
    box = slider(page, name).bounding_box()
    assert box is not None
    thumb = 16
    x = box["x"] + thumb / 2 + share * (box["width"] - thumb)
    page.mouse.move(x, box["y"] + box["height"] / 2)


def pin(page: Page, model: str) -> None:
    page.get_by_role("button", name=re.compile(r"^Pin( expand_more)?$")).click()
    page.get_by_role("button", name=f"Pin {model}").click()


def upload(page: Page, files: Mapping[str, bytes]) -> None:
    sent: list[FilePayload] = [
        {"name": name, "mimeType": "text/plain", "buffer": content}
        for name, content in files.items()
    ]
    page.locator("input[type=file]").set_input_files(sent)


def wait_for_charts(page: Page) -> None:
    page.locator(".hpner-charts .bars").first.wait_for(state="attached", timeout=PATIENCE_MS)
    page.locator('[data-test-script-state="notRunning"]').wait_for(timeout=PATIENCE_MS)


def settle(page: Page) -> None:
    """Waits until the server has run the page for all that has been done, and it is drawn."""
    page.wait_for_function(_IS_SETTLED, arg=time.monotonic(), timeout=PATIENCE_MS, polling=30)


def open_page(page: Page, server: Server, name: str, query: str = "") -> None:
    """Opens one of `frame.PAGES` by its address, and waits until it is drawn."""
    page.goto(f"{server.url}/{'' if name == 'trade_off' else name}?{query}")
    wait_for_page(page)


def wait_for_page(page: Page) -> None:
    page.get_by_test_id("stMain").locator("button").first.wait_for(state="attached")
    settle(page)


def use_theme(page: Page, theme: Literal["light", "dark"]) -> None:
    page.emulate_media(color_scheme=theme)
    in_use = "getComputedStyle(document.querySelector('.stApp')).colorScheme"
    page.wait_for_function(f"theme => {in_use} === theme", arg=theme)


def faint_texts(page: Page) -> list[str]:
    """Lists the visible texts whose contrast is under WCAG AA's."""
    texts: list[str] = page.evaluate(_FAINT_TEXTS)
    return texts


def scrolled(page: Page) -> int:
    top: float = page.get_by_test_id("stMain").evaluate("main => main.scrollTop")
    return round(top)


def _listens(port: int) -> bool:
    with socket.socket() as client:
        return client.connect_ex(("127.0.0.1", port)) == 0
