"""The way from modtool to the forum, with no socket. It sees every text arrive, and may spoil any request."""

from contextlib import contextmanager
from email.message import Message
from email.utils import format_datetime
from functools import partial
from http.cookies import SimpleCookie
from io import BytesIO
from types import SimpleNamespace
from unittest.mock import patch
from urllib.parse import parse_qsl, urlsplit

import requests
from urllib3 import HTTPResponse

from tests.venues.forum.stand_in_forum import Request, Response


class Killed(BaseException):
    """Like SIGKILL, it gets past every handler that modtool has."""


class Network:
    def __init__(self, forum, clock, on_arrival, ledger):
        self.forum, self.clock = forum, clock
        self._on_arrival = on_arrival  # is given the text, and the PM or the thread that it is in
        self._ledger = ledger  # gives the game file as it stands
        self.lost_a_text = False  # the last text whose answer was spoilt never arrived
        self.mend()

    def mend(self):
        self.fault, self._before_it = None, 0

    def spoil(self, fault, after):
        """An outage begins `after` so many requests. Any other fault meets the text that follows so many texts."""
        self.fault, self._before_it = fault, after

    @contextmanager
    def connected(self):
        with (
            patch("requests.adapters.HTTPAdapter.send", lambda adapter, asked, **_: self._send(adapter, asked)),
            patch("requests.sessions.get_environ_proxies", lambda *_, **__: {}),
            patch("requests.sessions.resolve_proxies", lambda *_, **__: {}),
        ):
            yield

    def _send(self, adapter, asked):
        assert asked.url.startswith(self.forum.url), f"modtool left the forum, for {asked.url}"
        response = self._answer(_request_of(asked))
        headers = [("Date", format_datetime(self.clock.now(), usegmt=True)), *response.headers]
        headers.append(("Content-Type", "text/html; charset=UTF-8"))
        with_cookies = SimpleNamespace(msg=Message(), isclosed=lambda: False, close=lambda: None)
        for name, value in response.headers:
            with_cookies.msg[name] = value
        body = BytesIO(response.text.encode())
        raw = HTTPResponse(body, headers, response.status, preload_content=False, original_response=with_cookies)
        return adapter.build_response(asked, raw)

    def _answer(self, request):
        if not (self.fault == "outage" or (self.fault and "message" in request.form)):
            return self._serve(request)
        self._before_it -= 1
        if self._before_it >= 0:
            return self._serve(request)
        fault = self.fault
        if fault == "outage":
            self.lost_a_text |= self._before_it == -1 and "message" in request.form
            return Response("<html><body>Down for a moment.</body></html>", 503)
        self.mend()
        self.lost_a_text = fault == "lost request"
        if fault == "late store":
            self.clock.advance(seconds=30)
            self.clock.after(20, partial(self._serve, request, left_with=self._ledger()))
            return Response("<html><body>Gateway Timeout</body></html>", 504)
        response = None if self.lost_a_text else self._serve(request)
        if fault == "slow reply":
            self.clock.advance(seconds=40)
            return response
        raise Killed if fault == "kill" else requests.ConnectionError

    def _serve(self, request, **more):
        pms, ends = len(self.forum.all_pms), self._ends_of_threads()
        response = self.forum._serve(request)
        for pm in self.forum.all_pms[pms:]:
            self._on_arrival(pm.body, pm=pm, **more)
        is_edit = "edit" in request.path + request.query.get("mode", "")
        for thread, end in self._ends_of_threads().items():
            if end != ends[thread] and not is_edit:
                self._on_arrival(request.form["message"], thread=thread, **more)
        return response

    def _ends_of_threads(self):
        return {url: (topic.posts[-1].id, topic.posts[-1].source) for url, topic in self.forum.topics.items()}


def _request_of(asked):
    url = urlsplit(asked.url)
    return Request(
        asked.method,
        url.path,
        dict(parse_qsl(url.query, keep_blank_values=True)),
        dict(parse_qsl(asked.body or "", keep_blank_values=True)),
        {name.lower(): value for name, value in asked.headers.items()},
        {name: morsel.value for name, morsel in SimpleCookie(asked.headers.get("Cookie", "")).items()},
    )
