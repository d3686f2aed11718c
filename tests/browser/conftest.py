"""One server and one browser for all the tests of a process, since each takes seconds to warm."""

from contextlib import suppress
from urllib.parse import urlsplit

import psutil
import pytest
from playwright.sync_api import expect

from hpner.system import files
from tests.browser import driver
from tests.examples import ODD_CORPUS, TINY_CORPUS

expect.set_options(timeout=driver.PATIENCE_MS)

# No tab lives long enough to repay the best optimizer, or frequent collections of its garbage.
V8_FLAGS = [
    "--max-opt=2",
    "--no-flush-bytecode",
    "--single-threaded-gc",
    "--no-incremental-marking",
    "--no-memory-reducer",
    "--min-semi-space-size=64",
    "--initial-old-space-size=512",
]
CHROMIUM_FLAGS = [
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    # An emulated GPU is slower than none.
    "--disable-gpu",
    "--disable-software-rasterizer",
    "--process-per-site",  # so that tabs share their compiled scripts
    f"--js-flags={' '.join(V8_FLAGS)}",
]
# Spinners and fades would have the page painted 60 times a second.
WITHOUT_MOTION = """(() => {
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(`*, ::before, ::after {
        animation-duration: 0s !important; transition-duration: 0s !important }`);
    document.adoptedStyleSheets = [sheet];
})()"""


@pytest.fixture(scope="package")
def server_folder(tmp_path_factory):
    """Where the server runs. It holds `hpner-workspace`, `corpora` and the temporary `scratch`."""
    folder = tmp_path_factory.mktemp("server")
    for name in ("corpora", "scratch", "hpner-workspace"):
        (folder / name).mkdir()
    return folder


@pytest.fixture(scope="package")
def _shared_server(server_folder):
    environment = {"HPNER_CORPORA": "corpora", "TMPDIR": str(server_folder / "scratch")}
    with driver.serve(server_folder, environment) as running:
        yield running


@pytest.fixture(scope="module")
def server(_shared_server, server_folder):
    """Each file of tests finds two small corpora, no job, and a workspace with only its cache."""
    for name, content in {"odd": ODD_CORPUS, "tiny": TINY_CORPUS * 3}.items():
        (server_folder / "corpora" / name).write_text(content)
    yield _shared_server
    jobs = psutil.Process(_shared_server.pid).children(recursive=True)
    for job in jobs:
        with suppress(psutil.NoSuchProcess):
            job.kill()
    psutil.wait_procs(jobs, timeout=10)
    for path in [*server_folder.glob("corpora/*"), *server_folder.glob("hpner-workspace/*")]:
        if path.name != "cache":
            files.remove(path)


@pytest.fixture(scope="package")
def browser():
    if not driver.chromium_path():
        pytest.skip("Chromium is not on PATH")
    with driver.chromium(CHROMIUM_FLAGS) as running:
        yield running


@pytest.fixture(scope="package")
def _window(browser, _shared_server):
    """Its first tab stays open, which keeps the process that holds the compiled scripts."""
    window = browser.new_context(viewport={"width": 1400, "height": 1100})
    window.set_default_timeout(driver.PATIENCE_MS)
    window.add_init_script(WITHOUT_MOTION)
    window.new_page().goto(f"{_shared_server.url}/_stcore/health")
    return window


@pytest.fixture
def tab(_window):
    """Opens tabs. A test fails if a script throws, or if a tab asks anything of a second host."""
    hosts_of_tabs, faults = [], []

    def open_tab():
        page, hosts = _window.new_page(), set()
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("request", lambda request: hosts.add(urlsplit(request.url).netloc))
        hosts_of_tabs.append(hosts)
        return page

    yield open_tab
    for page in _window.pages[1:]:
        faults += page.get_by_test_id("stException").all_inner_texts()
        page.close()
    assert not faults
    for hosts in hosts_of_tabs:
        assert len(hosts - {""}) <= 1  # a blob's address has no host


@pytest.fixture
def page(tab, server):
    return tab()
