"""Finding the controls that a page shows and using them, whatever the page."""

from collections.abc import Collection
from typing import NamedTuple

from playwright.sync_api import Locator, Page

SELECTORS = {
    "number": ".stNumberInput input",
    "slider": '[type="range"]',
    "text": ".stTextInput input",
    "list": ".stSelectbox input",
    "names": ".stMultiSelect input",
    "switch": ".stCheckbox input",
    "option": '.stButtonGroup [aria-checked="false"]',
    "expander": "details:not([open]) > summary",
    "tab": '[role="tab"][aria-selected="false"]',
    "menu": '[data-testid="stPopoverButton"]',
    "download": ".stDownloadButton button",
    "button": ".stButton button",
    "bar": ".js-plotly-plot .bars .point",
}
_NAME = "control => (control.ariaLabel || control.innerText || 'a bar').split('\\n')[0]"


class Control(NamedTuple):
    kind: str
    name: str


def listed(page: Page, kinds: Collection[str] = SELECTORS) -> list[Control]:
    found = (Control(kind, name) for kind in kinds for name in _names(page, kind))
    return list(dict.fromkeys(found))


def prepare(page: Page, control: Control) -> Locator:
    """Does all that comes before the last click or key of using a control, and gives its target."""
    element = _shown(page, control.kind).nth(_names(page, control.kind).index(control.name))
    element.scroll_into_view_if_needed()
    if control.kind == "text":
        element.fill("said")
    if control.kind == "number":
        element.fill(_another_number(element))
    if control.kind in ("list", "names"):
        element.click()
        page.get_by_role("option").first.wait_for()
        others = page.get_by_role("option", selected=False)
        return others.last if others.count() else page.get_by_role("option").last
    return element


def finish(page: Page, control: Control, target: Locator) -> None:
    if control.kind in ("text", "number"):
        target.press("Enter")
    elif control.kind == "slider":
        target.press("End" if target.input_value() == target.get_attribute("min") else "ArrowLeft")
    elif control.kind == "switch":
        target.press("Space")
    else:
        target.click(force=control.kind == "bar")
    if control.kind == "names":
        page.keyboard.press("Escape")


def _shown(page: Page, kind: str) -> Locator:
    usable = ":visible:not(:disabled, [inert] *)"
    return page.get_by_test_id("stMain").locator(SELECTORS[kind] + usable)


def _names(page: Page, kind: str) -> list[str]:
    names: list[str] = _shown(page, kind).evaluate_all(f"controls => controls.map({_NAME})")
    return names


def _another_number(box: Locator) -> str:
    """Gives a number within a box's limits that is not the one in it."""
    low, high = (float(box.get_attribute(end) or 0) for end in ("min", "max"))
    now = float(box.input_value() or high)
    if now - 1 >= low:
        return f"{now - 1:.15g}"
    return f"{now + 1 if now + 1 <= high else (low + high) / 2:.15g}"
