import asyncio
import json

import pytest
import streamlit as st
from starlette.websockets import WebSocket

from hpner.system.errors import InputError
from hpner.ui import server


class Line:
    def is_ready_for(self, moves):
        return moves["cost"] < 5

    def frame(self, moves):
        if moves["cost"] > 8:
            raise InputError("the cost is out of range")
        return {"figures": [{"data": [{"y": [1]}, {"y": [moves["cost"]]}]}]}


def answers_to(*texts):
    received = [{"type": "websocket.connect"}]
    received += [{"type": "websocket.receive", "text": text} for text in texts]
    received.append({"type": "websocket.disconnect", "code": 1000})
    sent = []

    async def receive():
        return received.pop(0)

    async def send(message):
        sent.append(json.loads(message["text"]) if "text" in message else message["type"])

    asyncio.run(server.ROUTES[0].endpoint(WebSocket({"type": "websocket"}, receive, send)))
    return sent[1:]


def move(channel, cost, is_ahead=False):
    return json.dumps({"channel": channel, "moves": {"cost": cost}, "is_ahead": is_ahead})


@pytest.fixture
def line():
    server.CHANNELS["secret"] = drawing = Line()
    return drawing


def test_a_trace_is_sent_only_when_it_changes_and_only_on_a_known_channel(line):
    first, unknown, second = answers_to(move("secret", 2), move("guess", 3), move("secret", 4))
    assert first["figures"][0]["data"] == [{"y": [1]}, {"y": [2]}]
    assert unknown is None
    assert second["figures"][0]["data"] == [None, {"y": [4]}]


def test_a_frame_that_would_wait_for_a_model_is_made_only_when_it_is_wanted(line):
    ready, unready, wanted = answers_to(
        move("secret", 2, is_ahead=True), move("secret", 6, is_ahead=True), move("secret", 6)
    )
    assert ready and unready is None and wanted


@pytest.mark.parametrize("text", ["{", move("secret", "two"), move("secret", 9)])
def test_a_request_that_cannot_be_answered_closes_the_socket(line, text):
    assert answers_to(text, move("secret", 2)) == ["websocket.close"]


@pytest.mark.parametrize("is_headless", [False, True])
def test_the_browser_opens_unless_the_server_is_headless(monkeypatch, is_headless):
    options, opened = {"server.headless": is_headless, "server.port": 8502}, []
    monkeypatch.setattr(st, "get_option", options.__getitem__)
    monkeypatch.setattr(server, "share_one_heap", lambda: None)
    monkeypatch.setattr("webbrowser.open", opened.append)

    async def start():
        async with server.lifespan(None):
            pass

    asyncio.run(start())
    assert opened == ([] if is_headless else ["http://localhost:8502"])
