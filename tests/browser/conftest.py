import pytest
from playwright.sync_api import expect

from tests.browser import driver
from tests.examples import ODD_CORPUS, TINY_CORPUS

expect.set_options(timeout=driver.PATIENCE_MS)


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("server")
    (folder / "corpora").mkdir()
    for name, content in {"odd": ODD_CORPUS, "tiny": TINY_CORPUS * 3}.items():
        (folder / "corpora" / name).write_text(content)
    with driver.serve(folder, {"HPNER_CORPORA": "corpora"}) as running:
        yield running


@pytest.fixture(scope="module")
def browser():
    if not driver.chromium_path():
        pytest.skip("Chromium is not on PATH")
    with driver.chromium() as running:
        yield running


@pytest.fixture
def page(browser, server):
    """Fails its test if a script throws, or if anything is asked of another host."""
    page, faults = browser.new_page(viewport={"width": 1400, "height": 1100}), []

    def refuse(route):
        faults.append(route.request.url)
        route.abort()

    page.set_default_timeout(driver.PATIENCE_MS)
    page.on("pageerror", lambda error: faults.append(str(error)))
    page.route(lambda url: not url.startswith(server.url), refuse)
    yield page
    assert page.get_by_test_id("stException").count() == 0
    page.close()
    assert not faults
