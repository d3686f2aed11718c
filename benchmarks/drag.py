"""From a slider's move to the repainted charts, beside released main: python -m benchmarks.drag"""

import subprocess
import tempfile
from pathlib import Path
from typing import NamedTuple

import numpy as np
import psutil
from playwright.sync_api import Browser, Page

from benchmarks.common import conclude, corpus_path, machine
from benchmarks.peak import peak_bytes
from hpner.corpus.splits import Corpus
from hpner.decoding.costs import Costs
from hpner.evaluation.evaluator import Evaluator
from hpner.evaluation.measures.counts import count, percent
from hpner.figures.render import number
from hpner.models import catalog
from hpner.models.settings import Settings
from hpner.system import locations
from tests.browser import driver

RELEASED, MOST_BYTES = "f0453a9", 1.5e9
_THREE = ("crf", "ssvm", "semi-ssvm")
_FOUR = (*_THREE, "distilled")
# They come in no order and none comes twice, which is the hardest case for looking ahead.
_PLACES = np.random.default_rng(0).permutation(np.linspace(0.45, 0.98, 30))
_THRESHOLD, _COST = "Threshold", "Cost of a false"
# The page fetches none of its frames before the pointer is on it, so it shows what a decode takes.
_UNPREPARED = "Cost of other errors"
_SLIDERS = (_THRESHOLD, _COST, _UNPREPARED)
_REST_MS, _LOADING_MS = 100, 3_000


class View(NamedTuple):
    """`most` is the share of released main's time that a move may take, at the median."""

    corpus: str
    models: tuple[str, ...]
    most: float


class Drag(NamedTuple):
    """Each move's milliseconds, and each frame's value of the slider and legend."""

    times: list[float]
    frames: list[tuple[float, str]]


_VIEWS = {
    "three models": View("conll2003", _THREE, 0.6),
    "four models": View("conll2003", _FOUR, 0.6),
    "three models, ten times the text": View("ten-times", _THREE, 0.4),
    "four models, ten times the text": View("ten-times", _FOUR, 0.4),
}


def drag(page: Page, slider: str) -> Drag:
    driver.point_at(page, slider, 0.2)
    page.evaluate("probe.times = []")
    page.mouse.down()
    page.wait_for_function("probe.times.length", polling=50)
    page.wait_for_timeout(10 * _REST_MS)
    page.evaluate("probe.times = []; probe.frames = []; probe.movedAt = null")
    for done, share in enumerate(_PLACES, start=1):
        driver.point_at(page, slider, share)
        page.wait_for_function(f"probe.times.length >= {done}", polling=50)
        page.wait_for_timeout(_REST_MS)
    found = Drag(*page.evaluate("[probe.times, probe.frames]"))
    page.mouse.up()
    page.wait_for_timeout(10 * _REST_MS)
    return found


def open_view(browser: Browser, server: driver.Server, view: View) -> Page:
    page = browser.new_page(viewport={"width": 1400, "height": 900})
    page.set_default_timeout(driver.PATIENCE_MS)
    models = "&".join(f"model={name}" for name in view.models)
    page.goto(f"{server.url}/?corpus={view.corpus}&{models}")
    driver.wait_for_charts(page)
    page.get_by_text("Still to come").wait_for(state="detached")
    wait_until_idle(page, server)
    page.evaluate(Path(__file__).with_suffix(".js").read_text())
    return page


def wait_until_idle(page: Page, server: driver.Server) -> None:
    """Let a server load its models and make frames ahead, which it does in the background."""
    process = psutil.Process(server.pid)
    process.cpu_percent()
    page.wait_for_timeout(_LOADING_MS)
    while process.cpu_percent() > 10:
        page.wait_for_timeout(10 * _REST_MS)


def use_everything(page: Page) -> None:
    """Pins bring the test split into memory."""
    for place, model in enumerate(_THREE, start=1):
        driver.pin(page, model)
        page.get_by_role("button", name=f"Remove pin {place}").wait_for()
    page.get_by_role("link", name="Compare").click()
    page.get_by_role("button", name="Save as an HTML report").wait_for()
    page.get_by_role("link", name="Sentences").click()
    page.locator("article").first.wait_for()


def untrue_frames(evaluator: Evaluator, view: View, drags: dict[str, Drag]) -> int:
    """Count the frames whose figures are not those of a whole decode at the sliders' values.

    Ten copies of a text have the precision and recall of one.
    """
    dev = evaluator.splits(Corpus.open(corpus_path("conll2003")))["dev"]
    taggers = catalog.at_hand().taggers
    last_threshold = drags[_THRESHOLD].frames[-1][0]
    frames = [(Settings({"ORG": at}), legend) for at, legend in drags[_THRESHOLD].frames]
    for cost, legend in drags[_COST].frames:
        frames.append((Settings({"ORG": last_threshold}, Costs("ORG", cost)), legend))

    def entry(name: str, settings: Settings) -> str:
        outcome = evaluator.evaluate(name, taggers[name], dev, settings)
        found = count(outcome.findings.of_type("ORG"))
        return f"{name} P {number(percent(found.precision))} · R {number(percent(found.recall))}"

    return sum(shown != "".join(entry(n, at) for n in view.models) for at, shown in frames)


def write_ten_times(folder: Path) -> None:
    (folder / "ten-times").mkdir(parents=True)
    dev = (corpus_path("conll2003") / "eng.testa").read_text("utf-8")
    (folder / "ten-times/dev.conll").write_text(f"{dev}\n" * 10, "utf-8")


def unpack_released(folder: Path) -> Path:
    archive = subprocess.check_output(["git", "archive", RELEASED], cwd=locations.APP.parent)
    folder.mkdir()
    subprocess.run(["tar", "--extract"], input=archive, cwd=folder, check=True)
    return folder / "app.py"


def compare(
    browser: Browser, ours: driver.Server, theirs: driver.Server, name: str, evaluator: Evaluator
) -> dict[str, bool]:
    view = _VIEWS[name]
    with open_view(browser, theirs, view) as page:
        before = {slider: drag(page, slider) for slider in _SLIDERS}
    with open_view(browser, ours, view) as page:
        now = {slider: drag(page, slider) for slider in _SLIDERS}
        targets = {f"{name}: no frame is blank": not page.evaluate("probe.flickers")}
        if view == _VIEWS["four models"]:
            use_everything(page)
    targets[f"{name}: no frame is stale"] = not untrue_frames(evaluator, view, now)
    print(f"{name} (the server's peak so far: {peak_bytes(ours.pid) / 1e9:.2f} GB)")
    for slider in now:
        median, slow = np.percentile(now[slider].times, [50, 90])
        their_median, their_slow = np.percentile(before[slider].times, [50, 90])
        times = f"{median:.0f} / {slow:.0f} ms against {their_median:.0f} / {their_slow:.0f}"
        print(f"  {slider}: {times}, {median / their_median:.2f} at the median", flush=True)
        if slider != _UNPREPARED:
            targets[f"{name}, {slider}: {view.most} of it"] = median <= view.most * their_median
    return targets


def main() -> None:
    corpora = {"HPNER_CORPORA": str(corpus_path("conll2003").parent)}
    targets: dict[str, bool] = {}
    evaluator = Evaluator()
    with tempfile.TemporaryDirectory() as name, driver.chromium() as browser:
        folder = Path(name)
        released = unpack_released(folder / "released")
        for each in (folder, released.parent):  # each has a workspace, and so a cache, of its own
            write_ten_times(each / "hpner-workspace/corpora")
        print(f"{machine()}, Chromium {browser.version}; the median / the 90th percentile")
        for corpus in dict.fromkeys(view.corpus for view in _VIEWS.values()):
            with (
                driver.serve(folder, corpora) as ours,
                driver.serve(released.parent, corpora, released) as theirs,
            ):
                for view in (name for name, view in _VIEWS.items() if view.corpus == corpus):
                    targets |= compare(browser, ours, theirs, view, evaluator)
                targets[f"{corpus}: under 1.5 GB"] = peak_bytes(ours.pid) < MOST_BYTES
    conclude(targets)


if __name__ == "__main__":
    main()
