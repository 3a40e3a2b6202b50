"""Somebody at a tablet, as a running server meets them: over HTTP, through the pages."""

import gzip
import json
import re
from collections.abc import Callable, Iterator
from contextlib import closing, nullcontext
from functools import partial
from html import unescape
from http.client import HTTPConnection, HTTPSConnection
from http.cookies import SimpleCookie
from ssl import SSLContext
from urllib.parse import urlencode

PASSWORD, PIN = "practice-casino", "1234"
PIT_BOSS, MANAGER = "101", "701"
PATIENCE_S = 60


class Failure(Exception):
    """The server did not give what a user was due."""


def connection(port: int, trusting: SSLContext | None = None) -> HTTPConnection:
    if trusting:
        return HTTPSConnection("127.0.0.1", port, timeout=PATIENCE_S, context=trusting)
    return HTTPConnection("127.0.0.1", port, timeout=PATIENCE_S)


class Tablet:
    def __init__(self, port: int, number: str, kept: HTTPConnection | None = None) -> None:
        """Each request has a new connection, unless there is one to keep, as a browser does."""
        self.port, self.kept, self.cookies = port, kept, SimpleCookie()
        self.page = self.address = ""
        self.open("/sign-in/")
        self._request("/sign-in/", {**self._hidden(), "username": number, "password": PASSWORD}, expect=302)

    def open(self, address: str, *, shows: str = "") -> None:
        self.page, self.address = self._request(address)[0], address
        if shows not in self.page:
            raise Failure(f"{address} does not show {shows}.")

    def refresh(self) -> bool:
        """As a live page does by itself. False if the server had nothing new."""
        address = self._find(r'id="live"[^>]*hx-get="([^"]+)"')
        fresh = self._request(address, headers={"HX-Request": "true"})[0]
        self.page = fresh or self.page
        return bool(fresh)

    def hang_up(self) -> None:
        """The next request connects again."""
        if self.kept:
            self.kept.close()

    def open_tables(self) -> list[str]:
        tiles = json.loads(self._request("/api/v1/board/")[0])["tables"]
        return [tile["table"] for tile in tiles if tile["phase"] == "open" and not tile["lid_locked"]]

    def fill(self, table: str) -> Iterator[tuple[str, Callable[[], None]]]:
        """The steps of a fill, by kind. Each ends when the next page has come."""
        yield "form", partial(self._ask_for_a_fill, table)
        for last in (False, False, False, True):
            yield "signature", partial(self._sign, last)

    def _ask_for_a_fill(self, table: str) -> None:
        self.open(f"/do/fill/?table={table}&next=/board/")
        self._send({"chips:2500:odd": "20"})

    def _sign(self, last: bool) -> None:
        self._send({"signer": self._find(r'name="signer" value="(\w+)"'), "signer:pin": PIN})
        if ("Signed: Fill" in self.page) != last:
            raise Failure("A fill did not take effect with its fourth signature.")

    def _send(self, typed: dict[str, str]) -> None:
        onward = self._request(self.address, self._hidden() | typed, expect=302)[1]
        self.open(onward.partition("#")[0])

    def _hidden(self) -> dict[str, str]:
        found = re.findall(r'<input type="hidden" name="([^"]+)" value="([^"]*)"', self.page)
        return {name: unescape(value) for name, value in found}

    def _find(self, pattern: str) -> str:
        if not (found := re.search(pattern, self.page)):
            raise Failure(f"{self.address} lacks {pattern}")
        return unescape(found[1])

    def _request(
        self,
        address: str,
        form: dict[str, str] | None = None,
        *,
        headers: dict[str, str] | None = None,
        expect: int = 200,
    ) -> tuple[str, str]:
        """The answer's body, and where it redirects to."""
        sent = {"Cookie": "; ".join(f"{name}={c.coded_value}" for name, c in self.cookies.items() if c.value)}
        sent["Accept-Encoding"] = "gzip"
        if form:
            sent["Content-Type"] = "application/x-www-form-urlencoded"
            scheme = "https" if isinstance(self.kept, HTTPSConnection) else "http"
            sent["Origin"] = f"{scheme}://127.0.0.1:{self.port}"
        with nullcontext(self.kept) if self.kept else closing(connection(self.port)) as line:
            line.request("POST" if form else "GET", address, form and urlencode(form), sent | (headers or {}))
            answer = line.getresponse()
            content = answer.read()
        is_packed = answer.headers.get("Content-Encoding") == "gzip"
        body = (gzip.decompress(content) if is_packed else content).decode(errors="replace")
        if answer.status not in (expect, 204):
            raise Failure(f"{address} answered {answer.status}.")
        for cookie in answer.headers.get_all("Set-Cookie", []):
            self.cookies.load(cookie)
        return body, answer.headers.get("Location", "")
