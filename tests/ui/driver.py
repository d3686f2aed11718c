"""The app, without a browser."""

from streamlit.testing.v1 import AppTest

from hpner.system import locations


def opened(page="trade_off", **query):
    app = AppTest.from_file(str(locations.APP), default_timeout=120)
    app.query_params.update(query)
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
