"""A double click as the server gets it, when the browser does not drop the second click."""

IDLE = '[data-test-script-state="notRunning"]'


class Repeater:
    """Stands between a page and its server. Make it before the page is opened."""

    def __init__(self, page):
        self._page, self._sent = page, []
        page.route_web_socket("**/_stcore/stream", self._connect)

    def _connect(self, route):
        self._server = route.connect_to_server()

        def pass_on(message):
            self._sent.append(message)
            self._server.send(message)

        route.on_message(pass_on)

    def click(self, button, and_after=False):
        """Clicks once, and sends the same again while the server is at work, or even after."""
        button.wait_for()
        self._page.locator(IDLE).wait_for()
        self._sent.clear()
        button.click()
        while not self._sent:
            self._page.wait_for_timeout(5)
        click = self._sent[0]
        for pause in (50, 100, 200):
            self._page.wait_for_timeout(pause)
            self._server.send(click)
        self._page.locator(IDLE).wait_for()
        if and_after:
            self._server.send(click)
            self._page.wait_for_timeout(200)
            self._page.locator(IDLE).wait_for()
