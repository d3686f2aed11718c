"""The app, without a browser."""

import re
from html import unescape
from unittest.mock import patch

from streamlit.components.v2.component_manager import BidiComponentManager
from streamlit.testing.v1 import AppTest

from hpner.system import locations


def opened(page="trade_off", **query):
    app = AppTest.from_file(str(locations.APP), default_timeout=120)
    app.query_params.update(query)
    # The app uses no packaged component, and the search for them reads every installed package.
    with patch.object(BidiComponentManager, "discover_and_register_components"):
        app.run()
    if page != "trade_off":
        app.switch_page(f"pages/{page}.py").run()
    assert not app.exception
    return app


def choice(app, label):
    return next(box for box in app.selectbox if box.label == label)


def html_of(app):
    return "".join(element.proto.body for element in app.get("html"))


def press(app, label):
    next(button for button in app.button if label in button.label).click().run()
    assert not app.exception
    return app


def shown_table(app, heading):
    """The one table that has a column with this heading, as a row of texts by heading."""
    tables = re.findall("<table>.*?</table>", html_of(app))
    [table] = [table for table in tables if f">{heading}</th>" in table]
    headings, *rows = (
        [unescape(re.sub("<.*?>", "", cell)) for cell in re.findall("<t[hd] .*?</t[hd]>", row)]
        for row in re.findall("<tr.*?</tr>", table)
    )
    return [dict(zip(headings, row, strict=True)) for row in rows]
