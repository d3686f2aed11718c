"""What the server does beside running the pages: it answers a drag, and serves Plotly's script.

A drag has a socket of its own, since a rerun of the smallest fragment takes two frames of the
screen, in the server and the browser.
"""

import asyncio
import webbrowser
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager, suppress
from typing import Any, Protocol
from weakref import WeakValueDictionary

import msgspec
import numpy as np
import streamlit as st
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route, WebSocketRoute
from starlette.staticfiles import StaticFiles
from starlette.websockets import WebSocket, WebSocketDisconnect

from hpner.system.errors import EXPLAINED
from hpner.system.memory import share_one_heap

Frame = dict[str, Any]  # all that one move changes: figures, a legend, a table and the address
Moves = Mapping[str, float]  # the sliders that have been moved, and their values


class Drawing(Protocol):
    def frame(self, moves: Moves) -> Frame: ...

    def is_ready_for(self, moves: Moves) -> bool:
        """Say whether a frame can be made without waiting for a model to load."""


class _Request(msgspec.Struct):
    channel: str
    moves: dict[str, float]
    is_ahead: bool = False  # nobody waits for it yet


# A channel's name is a secret of its own tab, and it lasts as long as that run of the page.
CHANNELS: WeakValueDictionary[str, Drawing] = WeakValueDictionary()


def encoded(data: object) -> bytes:
    return msgspec.json.encode(data, enc_hook=np.generic.item)


def changes(frame: Frame, last: Frame | None) -> Frame:
    """Put None in place of each trace that the last frame had in the same place."""
    if last is None:
        return frame
    figures = []
    for figure, before in zip(frame["figures"], last["figures"], strict=True):
        old = dict(enumerate(before["data"]))
        traces = [None if trace == old.get(i) else trace for i, trace in enumerate(figure["data"])]
        figures.append(figure | {"data": traces})
    return frame | {"figures": figures}


async def _answer_moves(socket: WebSocket) -> None:
    """Send a frame for each request. At a fault the socket closes, and the page then says why."""
    await socket.accept()
    last = None
    with suppress(WebSocketDisconnect):
        async for text in socket.iter_text():
            try:
                frame = await asyncio.to_thread(_frame_for, text)
            except (msgspec.DecodeError, *EXPLAINED):
                await socket.close()
                return
            await socket.send_text(encoded(frame and changes(frame, last)).decode())
            last = frame or last


def _frame_for(text: str) -> Frame | None:
    """Make the frame that is asked for, or give None if its page has run again since.

    One that is asked for ahead gets None too, while it would hold up those that are wanted.
    """
    request = msgspec.json.decode(text, type=_Request)
    drawing = CHANNELS.get(request.channel)
    if not drawing or (request.is_ahead and not drawing.is_ready_for(request.moves)):
        return None
    return drawing.frame(request.moves)


async def _send_plotly(request: Request) -> Response:
    """Send the plotly package's own script, unless the browser has this version of it."""
    package_files = StaticFiles(packages=[("plotly", "package_data")])
    response = await package_files.get_response("plotly.min.js", request.scope)
    response.headers["Cache-Control"] = "no-cache"  # which lets a browser keep it, if it asks first
    return response


@asynccontextmanager
async def lifespan(_: st.App) -> AsyncIterator[None]:
    """Start up. Streamlit opens the browser only for an app that has no routes of its own."""
    share_one_heap()
    if not st.get_option("server.headless"):
        address = f"http://localhost:{st.get_option('server.port')}"
        # Not here, since a browser in a terminal would hold the server up.
        asyncio.get_running_loop().run_in_executor(None, webbrowser.open, address)
    yield


ROUTES = [
    WebSocketRoute("/hpner/frames", _answer_moves),
    Route("/{base_path:path}hpner/plotly.js", _send_plotly),
]
