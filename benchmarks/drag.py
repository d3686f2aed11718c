"""From a slider's move to the repainted charts, in Chromium: python -m benchmarks.drag"""

import re
import tempfile
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from playwright.sync_api import Page

from benchmarks.common import MOST_BYTES, conclude, corpus_path, machine
from tests.browser import driver

_THREE, _OPENING = "model=crf&model=ssvm&model=semi-ssvm", "the four opening models"
# Each view's address, and the most milliseconds that a move may take at the median.
_VIEWS = {
    _OPENING: ("corpus=conll2003", 150),
    "three models": (f"corpus=conll2003&{_THREE}&other_cost=0.5", 100),
    "three models, ten times the text": (f"corpus=ten-times&{_THREE}", 300),
}
# No setting is visited twice, so no move is answered from a cache.
_PLACES = np.random.default_rng(0).permutation(np.linspace(0.45, 0.98, 30))
_SLIDERS = ("Threshold", "Cost of a false", "Cost of other errors")
_REST_MS, _LOADING_MS = 100, 3_000


def time_moves(page: Page, name: str) -> list[float]:
    driver.point_at(page, name, 0.2)
    page.evaluate("probe.times = []")
    page.mouse.down()
    page.wait_for_function("probe.times.length", polling=50)
    page.wait_for_timeout(10 * _REST_MS)
    page.evaluate("probe.times = []; probe.movedAt = null")
    for done, share in enumerate(_PLACES, start=1):
        driver.point_at(page, name, share)
        page.wait_for_function(f"probe.times.length >= {done}", polling=50)
        page.wait_for_timeout(_REST_MS)
    page.mouse.up()
    return list(page.evaluate("probe.times"))


def use_everything(page: Page) -> None:
    """Pins bring the test split into memory."""
    for number, model in enumerate(("crf", "ssvm", "semi-ssvm"), start=1):
        driver.pin(page, model)
        page.get_by_role("button", name=f"Remove pin {number}").wait_for()
    page.get_by_role("link", name="Compare").click()
    page.get_by_role("button", name="Save as an HTML report").wait_for()
    page.get_by_role("link", name="Sentences").click()
    page.locator("article").first.wait_for()


def peak_bytes(pid: int) -> int:
    return 1024 * int(re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[0])


def drag(page: Page, address: str, sliders: Sequence[str]) -> dict[str, float]:
    """Each slider's median."""
    page.goto(address)
    driver.wait_for_charts(page)
    page.get_by_text("Still to come").wait_for(state="detached", timeout=driver.PATIENCE_MS)
    page.wait_for_timeout(_LOADING_MS)
    page.evaluate(Path(__file__).with_suffix(".js").read_text())
    medians = {}
    for name in sliders:
        medians[name], slow = np.percentile(time_moves(page, name), [50, 90])
        print(f"  {name}: median {medians[name]:.0f} ms, 90th percentile {slow:.0f} ms", flush=True)
    return medians


def write_ten_times(folder: Path) -> None:
    (folder / "ten-times").mkdir(parents=True)
    dev = (corpus_path("conll2003") / "eng.testa").read_text("utf-8")
    (folder / "ten-times/dev.conll").write_text(f"{dev}\n" * 10, "utf-8")


def main() -> None:
    corpora, targets = {"HPNER_CORPORA": str(corpus_path("conll2003").parent)}, dict[str, bool]()
    with (
        tempfile.TemporaryDirectory() as folder,
        driver.serve(Path(folder), corpora) as server,
        driver.chromium() as browser,
    ):
        print(f"{machine()}, Chromium {browser.version}")
        write_ten_times(Path(folder) / "hpner-workspace/corpora")
        page = browser.new_page(viewport={"width": 1400, "height": 900})
        page.set_default_timeout(driver.PATIENCE_MS)
        for view, (query, most) in _VIEWS.items():
            print(view)
            medians = drag(page, f"{server.url}/?{query}", _SLIDERS)
            targets |= {f"{view}, {name}: {most} ms": ms <= most for name, ms in medians.items()}
            targets[f"{view}: no flicker"] = not page.evaluate("probe.flickers")
            if view == _OPENING:
                use_everything(page)
                peak = peak_bytes(server.pid)
    print(f"the server's peak memory, before the larger corpus: {peak / 10**9:.2f} GB")
    conclude(targets | {"under 2 GB": peak < MOST_BYTES})


if __name__ == "__main__":
    main()
