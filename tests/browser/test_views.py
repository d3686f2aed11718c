"""Any view of any page is in its address."""

from playwright.sync_api import expect

from hpner.ui import frame
from tests.browser import driver, page_controls
from tests.browser.driver import settle

KINDS = ("expander", "slider", "number", "text", "list", "names", "switch", "option", "tab")
# These would take the later pages to other data. They are given in the first address instead.
LEFT_ALONE = {"Corpus", "Models", "Models and pins", "Split", "Type"}
PRIVATE = "Zanzibar"
VIEW = """() => {
    const main = document.querySelector('[data-testid=stMain]');
    const all = selector => [...main.querySelectorAll(selector)].filter(e => e.checkVisibility());
    return {
        address: location.href,
        text: main.innerText.split('\\n').filter(line => line.trim()),
        boxes: all('input').map(box => `${box.ariaLabel}: ${box.value} ${box.checked}`),
        chosen: all('[aria-checked=true], [aria-selected=true]').map(each => each.innerText),
    };
}"""


def view(page):
    page.evaluate("document.activeElement.blur()")
    settle(page)
    return page.evaluate(VIEW)


def change_each_control(page, used):
    """Use each control once, but only one option and one tab."""
    kinds = list(KINDS)
    while True:
        listed = page_controls.listed(page, kinds)
        unused = [each for each in listed if each not in used and each.name not in LEFT_ALONE]
        if not unused:
            return
        control, address = unused[0], page.url
        used.add(control)
        if control.kind in ("option", "tab"):
            kinds.remove(control.kind)
        before = page.evaluate(VIEW)
        page_controls.finish(page, control, page_controls.prepare(page, control))
        settle(page)
        if page.evaluate(VIEW) != before:
            expect(page, f"{control} is not in the address").not_to_have_url(address)


def test_every_pages_view_survives_back_forward_a_reload_and_a_new_tab(page, server):
    driver.open_page(page, server, "trade_off", "model=crf&model=ssvm&type=PER")
    views, used = [], set()
    for title in frame.PAGES.values():
        page.get_by_role("link", name=title).click()
        expect(page).to_have_title(f"{title} · hpner")
        settle(page)
        change_each_control(page, used)
        views.append(view(page))

    for expected in reversed(views[:-1]):
        page.go_back()
        assert view(page) == expected
    for expected in views:
        if expected is not views[0]:
            page.go_forward()
            assert view(page) == expected
        page.reload()
        driver.wait_for_page(page)
        assert view(page) == expected
        with page.context.expect_page() as opening:
            page.evaluate("open(location.href, '_blank', 'noopener')")
        driver.wait_for_page(opening.value)
        assert view(opening.value) == expected
        opening.value.close()


def test_pasted_text_and_uploads_stay_out_of_the_address(page, server):
    driver.open_page(page, server, "export", "model=crf&type=PER&precision=80")
    given = []
    for title in frame.PAGES.values():
        page.get_by_role("link", name=title).click()
        expect(page).to_have_title(f"{title} · hpner")
        settle(page)
        address = page.url
        for box in page.locator("textarea:visible").all():
            box.fill(f"{PRIVATE} said so.")
            box.blur()
            given.append("text")
        for uploader in page.locator("[type=file]").all()[:1]:
            file = {"name": f"{PRIVATE}.txt", "mimeType": "text/plain", "buffer": b"Zanzibar B-X\n"}
            uploader.set_input_files(file)
            expect(page.get_by_text(f"{PRIVATE}.txt").first).to_be_visible()
            given.append("file")
        settle(page)
        assert page.url == address
    assert {"text", "file"} <= set(given)
