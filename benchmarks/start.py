"""From launch to the first chart, beside a bare Streamlit app: python -m benchmarks.start"""

import statistics
import tempfile
import time
from pathlib import Path

from playwright.sync_api import Browser

from benchmarks.common import conclude, corpus_path, machine
from hpner.system import locations
from tests.browser import driver

MOST_TIMES, _ROUNDS = 3, 3


def seconds(browser: Browser, folder: Path, app: Path, selector: str) -> float:
    """With a new server, and a browser that has nothing cached."""
    corpora = {"HPNER_CORPORA": str(corpus_path("conll2003").parent)}
    with browser.new_page() as page:
        start = time.perf_counter()
        with driver.serve(folder, corpora, app) as server:
            page.goto(server.url)
            page.locator(selector).first.wait_for(state="attached", timeout=driver.PATIENCE_MS)
            return time.perf_counter() - start


def main() -> None:
    with tempfile.TemporaryDirectory() as name, driver.chromium() as browser:
        folder = Path(name)
        (folder / "bare.py").write_text("import streamlit as st\nst.title('Bare')\n")
        (folder / ".streamlit").symlink_to(locations.APP.parent / ".streamlit")
        apps = (locations.APP, ".hpner-charts .bars"), (folder / "bare.py", "h1")
        print(f"{machine()}\nfirst launch: {seconds(browser, folder, *apps[0]):.1f} s")
        rounds = [[seconds(browser, folder, *app) for app in apps] for _ in range(_ROUNDS)]
    ours, bare = map(statistics.median, zip(*rounds, strict=True))
    print(f"later launches: {ours:.1f} s against {bare:.1f} s, {ours / bare:.1f} times")
    conclude({f"within {MOST_TIMES} times a bare app's start": ours <= MOST_TIMES * bare})


if __name__ == "__main__":
    main()
