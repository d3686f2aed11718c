"""A review of 2 million tokens on the Review page, in Chromium: python -m benchmarks.review

It measures the server's memory, from the tagging to the downloads, and the time from each key to
the painting of the next mention. The text is that of the public corpora, with no labels.
"""

import os
import tempfile
import time
from pathlib import Path

import numpy as np
from playwright.sync_api import Page

from benchmarks.common import conclude, corpus_path, machine
from benchmarks.peak import peak_bytes
from hpner.corpus.splits import Corpus
from hpner.workspace import reviews
from tests.browser import driver

CORPORA = ("conll2003", "ncbi-disease", "jnlpba", "wnut17", "conll2002-nl", "conll2002-es")
TOKENS, MARKS = 2_000_000, 200
MOST_BYTES, MOST_MS = 1.5 * 10**9, 100
_REST_MS = 100  # between keys, which is far quicker than anyone reads
_TAGGING_MS = 1_800_000
# A frame's callback runs before its painting, so a message sent from there arrives after it.
_PROBE = """() => {
    window.times = [];
    const heading = document.querySelector(".hpner-marking header b");
    let pressedAt = null;
    addEventListener("keydown", (event) => { pressedAt = event.timeStamp; }, true);
    new MutationObserver(() => requestAnimationFrame(() => {
        const channel = new MessageChannel();
        channel.port1.onmessage = () => {
            const isShown = document.querySelector(".hpner-marking mark");
            times.push(isShown ? performance.now() - pressedAt : Infinity);
        };
        channel.port2.postMessage(null);
    })).observe(heading, { childList: true });
}"""


def write_collection(folder: Path) -> int:
    """Write files of about 2,000 tokens, with a paragraph for each sentence. Count the tokens."""
    folder.mkdir()
    corpora = [Corpus.open(corpus_path(name)) for name in CORPORA]
    sentences = [s.tokens for each in corpora for split in each.files for s in each.split(split)]
    tokens = 0
    while tokens < TOKENS:
        for words in sentences:
            with (folder / f"{tokens // 2_000:04}.txt").open("a", encoding="utf-8") as file:
                file.write(" ".join(words) + "\n\n")
            tokens += len(words)
            if tokens >= TOKENS:
                break
    return tokens


def tag(page: Page) -> set[str]:
    """Start the review, and give all that the progress bar said meanwhile."""
    page.get_by_role("button", name="start the review").click()
    said = set()
    deadline = time.monotonic() + _TAGGING_MS / 1000
    while not page.locator(".hpner-marking mark").count() and time.monotonic() < deadline:
        said.update(page.get_by_test_id("stProgress").all_inner_texts())
        page.wait_for_timeout(500)
    return said


def mark(page: Page) -> list[float]:
    """Mark every mention right, and give the milliseconds of each key but the last."""
    driver.settle(page)
    page.evaluate(_PROBE)
    for done in range(1, MARKS):
        page.keyboard.press("y")
        page.wait_for_function(f"times.length >= {done}", polling=20)
        page.wait_for_timeout(_REST_MS)
    times = list(page.evaluate("times"))
    page.keyboard.press("y")
    return times


def main() -> None:
    with (
        tempfile.TemporaryDirectory() as scratch,
        driver.serve(Path(scratch), {}) as server,
        driver.chromium() as browser,
    ):
        print(f"{machine()}, Chromium {browser.version}")
        tokens = write_collection(Path(scratch) / "texts")
        page = browser.new_page(viewport={"width": 1280, "height": 720})
        page.set_default_timeout(driver.PATIENCE_MS)
        query = f"review_model=crf&review_type=ORG&review_marks={MARKS}&review_path=texts"
        page.goto(f"{server.url}/review?{query}")
        start = time.perf_counter()
        said = tag(page)
        print(f"{tokens:,} tokens: the first mention after {time.perf_counter() - start:.0f} s")
        print(f"the progress bar showed {len(said)} states", flush=True)

        times = mark(page)
        print(f"from a key: median {np.median(times):.0f} ms, slowest {max(times):.0f} ms")
        for label in ("Download the tagger", "Download the kept mentions"):
            with page.expect_download() as download:
                page.get_by_role("button", name=label).click()
            print(f"{label}: {download.value.path().stat().st_size / 10**6:.1f} MB")
        peak = peak_bytes(server.pid)
        print(f"the server's peak memory: {peak / 10**9:.2f} GB")
        os.environ["HPNER_HOME"] = str(Path(scratch) / "hpner-workspace")
        saved = reviews.read("crf-on-texts").marked
    conclude(
        {
            "a progress bar moves while it is tagged": len(said) >= 5,
            f"the next mention within {MOST_MS} ms of every key": max(times) <= MOST_MS,
            "every mark is saved": saved == MARKS,
            "under 1.5 GB": peak < MOST_BYTES,
        }
    )


if __name__ == "__main__":
    main()
