"""From a slider's move to the repainted charts, in Chromium: python -m benchmarks.drag"""

import re
import tempfile
from pathlib import Path

import numpy as np
from playwright.sync_api import Page

from benchmarks.common import MOST_BYTES, conclude, corpus_path, machine
from tests.browser import driver

MOST_MS = 150
# No place is visited twice, so no move is answered from a cache.
_PLACES = np.random.default_rng(0).permutation(np.linspace(0.45, 0.98, 30))
_SLIDERS = ("Threshold", "Cost of a false", "Cost of other errors", "O bias")
_REST_MS = 100


def time_moves(page: Page, name: str) -> list[float]:
    driver.point_at(page, name, 0.2)
    page.mouse.down()
    page.wait_for_timeout(10 * _REST_MS)
    page.evaluate("probe.times = []; probe.movedAt = null")
    for done, share in enumerate(_PLACES, start=1):
        driver.point_at(page, name, share * (0.7 if name == "O bias" else 1))
        page.wait_for_function(f"probe.times.length >= {done}", polling=50)
        page.wait_for_timeout(_REST_MS)
    page.mouse.up()
    return list(page.evaluate("probe.times"))


def use_everything(page: Page) -> None:
    """Pins bring the test split into memory."""
    for number, model in enumerate(("crf", "ssvm", "semi-ssvm"), start=1):
        page.get_by_role("button", name=f"Pin {model}").click()
        page.get_by_role("button", name=f"Remove pin {number}").wait_for()
    page.get_by_role("link", name="Compare").click()
    page.get_by_role("heading", name="By type").wait_for()
    page.get_by_role("link", name="Sentences").click()
    page.locator("article").first.wait_for()


def peak_bytes(pid: int) -> int:
    return 1024 * int(re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[0])


def main() -> None:
    corpora, targets = {"HPNER_CORPORA": str(corpus_path("conll2003").parent)}, {}
    with (
        tempfile.TemporaryDirectory() as folder,
        driver.serve(Path(folder), corpora) as server,
        driver.chromium() as browser,
    ):
        print(f"{machine()}, Chromium {browser.version}")
        page = browser.new_page(viewport={"width": 1400, "height": 900})
        page.goto(f"{server.url}/?corpus=conll2003&split=dev")
        driver.wait_for_charts(page)
        page.wait_for_timeout(10 * _REST_MS)
        page.evaluate(Path(__file__).with_suffix(".js").read_text())
        for name in _SLIDERS:
            median, slow = np.percentile(time_moves(page, name), [50, 90])
            print(f"{name}: median {median:.0f} ms, 90th percentile {slow:.0f} ms", flush=True)
            if name != "O bias":  # it moves all three models, and has no target
                targets[f"{name}: a median of {MOST_MS} ms"] = median <= MOST_MS
        frames, flickers = page.evaluate("[probe.frames, probe.flickers]")
        use_everything(page)
        peak = peak_bytes(server.pid)
    print(f"frames with a chart blank, faded or displaced: {flickers} of {frames}")
    print(f"the server's peak memory: {peak / 10**9:.2f} GB")
    conclude(targets | {"no flicker": not flickers, "under 2 GB": peak < MOST_BYTES})


if __name__ == "__main__":
    main()
