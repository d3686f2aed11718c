"""Every page, as a user with a small screen, a keyboard or weak sight meets it."""

import pytest

from hpner.ui import frame
from tests.browser import driver

WIDTH, HEIGHT = 1280, 720
CUT_TABLES = """[...document.querySelectorAll('.hpner-table')]
    .filter(box => box.scrollWidth > box.clientWidth + 1 || box.scrollHeight > box.clientHeight + 1)
    .map(box => box.querySelector('tr').innerText)"""
# The first of each of these that a page has.
MAIN_PARTS = (
    "[aria-label^=Threshold][type=range]",
    "button[kind=primary]",
    "input",
    ".js-plotly-plot",
)
# Of a group such as tabs, Tab reaches one and the arrow keys the rest.
CONTROLS = """[...document.querySelectorAll(`[data-testid=stTopNavLink], [data-testid=stMain]
        :is(a[href], button, input, textarea, summary, [role=tab][aria-selected=true])`)]
    .filter(control => control.checkVisibility({visibilityProperty: true}))
    .filter(control => !control.matches(':disabled, [type=file], [type=radio]:not(:checked)'))
    .filter(control => !control.matches(`:is(.stSelectbox, .stMultiSelect, .stNumberInput) button,
        .stButtonGroup button:not(:first-child)`))"""
WATCH_FOCUS = f"""() => {{
    const look = control => [control, control.parentElement, control.parentElement.parentElement]
        .flatMap(outer => outer === control ? [outer] : [outer, ...outer.children])
        .map(part => getComputedStyle(part))
        .map(style => [style.outline, style.boxShadow, style.border, style.background]).join();
    window.unfocused = new Map({CONTROLS}.map(control => [control, look(control)]));
    window.reached = new Map();
    onkeyup = ({{target}}) => target.matches('body *') && reached.set(target, look(target));
}}"""
KEYBOARD_FAULTS = """[...unfocused].flatMap(([control, look]) => {
    const name = control.ariaLabel || control.labels?.[0]?.innerText || control.innerText;
    const group = control.closest('.stButtonGroup');
    if (!name) return `no name: ${control.outerHTML.slice(0, 80)}`;
    if (group && [...reached.keys()].some(other => group.contains(other))) return [];
    if (!reached.has(control)) return `Tab does not reach: ${name}`;
    return reached.get(control) === look ? `its focus does not show: ${name}` : [];
})"""


def under_the_fold(page):
    parts = {name: page.locator(f".stMain {name}:visible") for name in MAIN_PARTS}
    boxes = {name: part.first.bounding_box() for name, part in parts.items() if part.count()}
    assert boxes
    return [name for name, box in boxes.items() if box["y"] + box["height"] > HEIGHT]


def keyboard_faults(page):
    page.add_style_tag(content="* { transition: none !important }")
    page.evaluate(WATCH_FOCUS)
    for _ in range(page.locator("a, button, input, textarea, summary, [tabindex]").count()):
        page.keyboard.press("Tab")
        if page.evaluate("reached.size > 1 && document.activeElement === document.body"):
            break
    return page.evaluate(KEYBOARD_FAULTS)


def reading_faults(page):
    """Check the text and tables of each tab in one theme."""
    faults = driver.faint_texts(page) + page.evaluate(CUT_TABLES)
    for tab in page.get_by_role("tab", selected=False).element_handles():
        tab.click()
        driver.settle(page)
        faults += driver.faint_texts(page) + page.evaluate(CUT_TABLES)
    return faults


@pytest.mark.parametrize("name", frame.PAGES)
def test_a_page_fits_a_small_screen_and_works_by_keyboard_and_in_both_themes(page, server, name):
    page.set_viewport_size({"width": WIDTH, "height": HEIGHT})
    driver.open_page(page, server, name)
    faults = {"under the fold": under_the_fold(page), "keyboard": keyboard_faults(page)}
    for summary in page.locator("details:not([open]) > summary:visible").element_handles():
        summary.click()
        driver.settle(page)
    page.mouse.move(0, HEIGHT - 1)
    for theme in ("light", "dark"):
        driver.use_theme(page, theme)
        faults[theme] = sorted(set(reading_faults(page)))
    listed = [f"{kind}: {fault}" for kind in faults for fault in faults[kind]]
    assert not listed, "\n".join(listed)


def test_the_check_of_contrast_finds_faint_text(page):
    page.set_content(
        '<p style="color: #767676">passes</p><p style="color: #777">just fails</p>'
        '<div style="background: #000"><p style="color: #fff; opacity: 0.4">translucent</p></div>'
        '<svg><text y="20" fill="#aaa">in a chart</text></svg><input type="text" value="dark">'
        '<style>::placeholder { color: #ccc }</style><input type="text" placeholder="a hint">'
    )
    found = [fault.partition(": ")[2] for fault in driver.faint_texts(page)]
    assert found == ["just fails", "translucent", "in a chart", "a hint"]
