"""`serve` beyond loopback, as tablets and programs meet it."""

import hashlib
import json
import os
import re
import shutil
import socket
import ssl
import subprocess
import sys
import threading
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from http.cookies import SimpleCookie
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import urlencode

import pytest
import segno
from django.contrib.staticfiles import finders
from django.utils import timezone
from playwright.sync_api import Error, expect

from casino.tls import authority
from tests.browsing import assert_accessible, launch
from tests.commands.running import NO_WORKER, PATIENCE_S, pitbook, refusal, serving, sql, until
from tests.pages.driver import Tablet
from tests.tls.handshakes import server_context

pytestmark = pytest.mark.slow

EVERYWHERE = ("--host", "0.0.0.0")
NAME, PASSWORD, PIN = "pit.example", "practice-casino", "1234"
TABLET = {"width": 820, "height": 1180}
# Every name leads to this machine, so that the browser reaches nothing else.
TO_LOOPBACK = ("--host-resolver-rules=MAP * 127.0.0.1", "--no-proxy-server")


@pytest.fixture(scope="module")
def home(tmp_path_factory, played_once):
    return shutil.copytree(played_once, tmp_path_factory.mktemp("https") / "home")


@pytest.fixture(scope="module")
def server(home):
    with serving("serve", home, *EVERYWHERE, PITBOOK_ALLOWED_HOSTS=NAME, **NO_WORKER) as running:
        yield running
        assert running.stop() == 0


@pytest.fixture
def in_clear(server):
    return replace(server, authority=None)


def ask(server, path, form=None, **headers):
    with closing(server.connect()) as connection:
        if form:
            headers["Content-Type"] = "application/x-www-form-urlencoded"
        connection.request("POST" if form else "GET", path, form and urlencode(form), headers)
        answer = connection.getresponse()
        answer.text = answer.read().decode()
    answer.cookies = SimpleCookie()
    for cookie in answer.headers.get_all("Set-Cookie", []):
        answer.cookies.load(cookie)
    return answer


def sign_in(server, number="701"):
    token = "a" * 32
    form = {"username": number, "password": PASSWORD, "csrfmiddlewaretoken": token}
    return ask(
        server, "/sign-in/", form, Cookie=f"csrftoken={token}", Origin=f"https://127.0.0.1:{server.port}"
    )


def test_beyond_loopback_a_sign_in_is_encrypted_and_its_cookies_are_never_sent_in_clear(server):
    assert f"Serving on https://127.0.0.1:{server.port}/" in server.printed
    answer = sign_in(server)
    assert (answer.status, answer.headers["Strict-Transport-Security"]) == (302, None)
    assert "sessionid" in answer.cookies
    assert all(cookie["secure"] for cookie in answer.cookies.values())


def test_no_password_token_or_one_time_link_is_taken_or_served_in_clear(server, in_clear, home):
    refused = sign_in(in_clear)
    assert (refused.status, list(refused.cookies), "nothing was recorded" in refused.text) == (400, [], True)
    for pretence in ({}, {"X-Forwarded-Proto": "https"}):
        refused = ask(in_clear, "/api/v1/me/", Authorization="Bearer abc", **pretence)
        assert (refused.status, json.loads(refused.text)["code"]) == (400, "https_required")

    link = pitbook("manage", "invite", "301", "--home", home).stdout.split()[-1]
    path = re.fullmatch(rf"https://{NAME}:{server.port}(/join/\S+)", link)[1]
    for asked, onward in ((path, "%2F"), ("/sign-in/", "%2Fsign-in%2F"), ("/board/", "%2Fboard%2F")):
        answer = ask(in_clear, asked)
        assert (answer.headers["Location"], answer.text) == (f"/trust/?next={onward}", "")
    assert 'type="password"' in server.get(path)[1]
    assert "elsewhere" not in in_clear.get("/trust/?next=//elsewhere.example/")[1]


def test_a_sign_in_whose_cookie_has_crossed_in_clear_is_ended(server, in_clear):
    cookie = f"sessionid={sign_in(server).cookies['sessionid'].value}"
    assert server.get("/api/v1/me/", Cookie=cookie)[0] == 200
    page = ask(in_clear, "/trust/", Cookie=cookie)
    assert (page.status, list(page.cookies), "Sign out" in page.text) == (200, [], False)
    assert server.get("/api/v1/me/", Cookie=cookie)[0] == 401


def test_the_printed_code_leads_to_the_authority_whose_fingerprint_is_printed(server, in_clear, home):
    page = f"http://{NAME}:{server.port}/trust/"
    rows = re.findall(r"^[█▀▄ ]{25,}$", server.printed, re.MULTILINE)
    # A block is a light square, and each row of text holds two rows of squares.
    dark = [[int(cell not in light) for cell in row] for row in rows for light in ("█▀", "█▄")]
    assert dark[:-1] == [list(row) for row in segno.make_qr(page).matrix_iter()]
    assert page in server.printed

    shown = in_clear.get("/trust/")[1]
    download = ask(in_clear, re.search(r'href="([^"]+\.crt)"', shown)[1])
    assert download.headers["Content-Type"] == "application/x-x509-ca-cert"
    assert download.text == server.authority.read_text()
    fingerprint = hashlib.sha256(ssl.PEM_cert_to_DER_cert(download.text)).hexdigest().upper()
    for text in (server.printed, re.sub("</?span>", "", shown), pitbook("trust", "--home", home).stdout):
        assert fingerprint in "".join(text.split())


def test_the_check_of_names_and_the_limit_on_a_request_hold(server, in_clear):
    for way in (server, in_clear):
        assert way.get("/healthz")[0] == 200
        assert "PITBOOK_ALLOWED_HOSTS" in way.get("/", Host="stranger.example")[1]
        assert way.get("/", "POST", Content_Length=str(21 * 1024 * 1024))[0] == 413


def test_silent_stalled_and_garbled_connections_hold_up_nobody(server):
    """There are more of each kind than the server has threads, and all are open until the answer comes."""
    with ExitStack() as stack:
        for _ in range(12):
            for sent in (b"", b"\x16\x03\x01\x02\x00\x01", b"\x16 is no handshake\r\n", b"GET / HT"):
                stack.enter_context(socket.create_connection(("127.0.0.1", server.port))).sendall(sent)
            half_sent = stack.enter_context(closing(server.connect()))
            half_sent.request("POST", "/sign-in/", "user", {"Content-Length": "100"})
        with closing(server.connect()) as connection:
            # Well short of the two minutes after which the server drops the others.
            connection.timeout = 60
            connection.request("GET", "/healthz")
            assert connection.getresponse().status == 200


def test_large_requests_and_answers_arrive_whole_on_one_connection(server):
    script = "drf_spectacular_sidecar/swagger-ui-dist/swagger-ui-bundle.js"
    whole = Path(finders.find(script)).read_bytes()
    with closing(server.connect()) as connection:
        connection.connect()
        # So that the server has to wait for room, again and again.
        connection.sock.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 65536)
        for _ in range(3):
            connection.request("GET", f"/static/{script}", b"x" * 1_500_000)
            assert connection.getresponse().read() == whole
        connection.request("GET", f"/static/{script}")
    assert server.get("/healthz")[0] == 200


def test_an_answer_of_nothing_new_costs_no_further_handshake(server):
    unchanged = {"If-None-Match": ask(server, "/static/mark.svg").headers["ETag"]}
    with closing(server.connect()) as connection:
        for more, closes in (({}, False), ({}, False), ({"Connection": "close"}, True)):
            connection.request("GET", "/static/mark.svg", headers=unchanged | more)
            answer = connection.getresponse()
            assert (answer.status, answer.read(), answer.will_close) == (304, b"", closes)


@pytest.fixture
def trusting(chromium, server, tmp_path):
    """A Chromium whose user has installed the house's authority."""
    if sys.platform != "linux" or not shutil.which("certutil"):
        pytest.skip("This needs Linux and certutil. Run scripts/test, which installs it.")
    store = tmp_path / ".pki" / "nssdb"
    store.mkdir(parents=True)
    for step in (["-N", "--empty-password"], ["-A", "-n", "house", "-t", "C,,", "-i", server.authority]):
        subprocess.run(["certutil", "-d", f"sql:{store}", *step], check=True, timeout=PATIENCE_S)
    variables = {name: value for name, value in os.environ.items() if not name.startswith("XDG_")}
    with closing(
        launch(chromium.browser_type, *TO_LOOPBACK, env=variables | {"HOME": str(tmp_path)})
    ) as browser:
        page = browser.new_page(viewport=TABLET)
        page.set_default_timeout(60_000)
        yield page


def test_a_tablet_that_does_not_trust_the_authority_is_led_from_its_old_bookmark_to_the_steps(
    chromium, server
):
    with closing(launch(chromium.browser_type, *TO_LOOPBACK)) as browser:
        page = browser.new_page(viewport=TABLET)
        with page.expect_event("requestfailed", timeout=60_000):
            page.goto(f"http://{NAME}:{server.port}/board/")
        expect(page.get_by_role("main")).to_contain_text("Certificate Trust Settings")
        expect(page.get_by_text("This screen trusts the server")).to_be_hidden()
        assert_accessible(page)
        with pytest.raises(Error, match="ERR_CERT_AUTHORITY_INVALID"):
            page.goto(page.get_by_role("link", name="Open https://").get_attribute("href"))


def test_chromium_that_trusts_the_authority_plays_a_fill_over_https(trusting, server, home):
    page, origin = trusting, f"https://{NAME}:{server.port}"
    page.goto(f"http://{NAME}:{server.port}/board/", wait_until="commit")
    page.wait_for_url(f"{origin}/sign-in/?next=/board/")
    tablet = Tablet(page, None).type("Staff number", "701").type("Password", PASSWORD).tap("Sign in")
    tiles = page.evaluate("fetch('/api/v1/board/').then(answer => answer.json())")["tables"]
    table = next(tile["table"] for tile in tiles if tile["phase"] == "open" and not tile["lid_locked"])
    page.goto(f"{origin}/do/fill/?table={table}&next=/board/")
    tablet.pieces({25: 20}).submit()
    for _ in range(4):
        page.locator("#pad").get_by_role("radio").first.check()
        page.get_by_label("PIN", exact=True).fill(PIN)
        tablet.tap("OK")
    tablet.sees("Signed: Fill")
    assert page.url.startswith(origin)
    assert sql(home, "SELECT amount FROM record WHERE form = 'fill' ORDER BY id DESC LIMIT 1") == [(50000,)]

    tablet.follow("Set-up").follow("Connect a tablet").sees(f"http://{NAME}:{server.port}/trust/")
    assert_accessible(page)


@contextmanager
def impostor(stolen, name, folder):
    """Somebody else's server, with a certificate from the house's stolen key. Gives its address."""

    class Page(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_error(404)

    context = server_context(stolen.issue([name], now=timezone.now()), folder)
    with ThreadingHTTPServer(("127.0.0.1", 0), Page) as other:
        other.socket = context.wrap_socket(other.socket, server_side=True, do_handshake_on_connect=False)
        other.handle_error = lambda *_: None
        threading.Thread(target=other.serve_forever, daemon=True).start()
        try:
            yield f"https://{name}:{other.server_port}/"
        finally:
            other.shutdown()


def test_chromium_refuses_a_certificate_that_the_authority_signed_for_a_public_name(trusting, home, tmp_path):
    with impostor(authority.find(home), "till.local", tmp_path) as address:
        assert trusting.goto(address).status == 404
    with (
        impostor(authority.find(home), "www.example.com", tmp_path) as address,
        pytest.raises(Error, match="ERR_CERT_"),
    ):
        trusting.goto(address)


def test_the_first_start_link_is_for_another_machine_and_a_new_authority_needs_no_restart(migrated):
    with serving("serve", migrated, *EVERYWHERE, PITBOOK_ALLOWED_HOSTS="10.9.8.7", **NO_WORKER) as server:
        assert "Made a new certificate authority" in server.printed
        path = re.search(rf"  https://10\.9\.8\.7:{server.port}(/first-start/\S+)", server.printed)[1]
        assert 'type="password"' in server.get(path)[1]
        assert "Certificate Trust Settings" in replace(server, authority=None).get("/trust/")[1]

        old = server.authority.read_text()
        done = pitbook("trust", "--new-authority", "--home", migrated, PITBOOK_ALLOWED_HOSTS=NAME)
        assert ("Every tablet must trust it" in done.stderr, NAME in done.stdout) == (True, True)
        assert server.authority.read_text() != old
        until(lambda: ssl.get_server_certificate(("127.0.0.1", server.port)) and "is now" in server.printed)
        assert server.get("/healthz")[0] == 200


def test_a_house_may_give_its_own_certificate(migrated, tmp_path):
    issuer, _ = authority.find_or_make(tmp_path / "it", [NAME])
    (tmp_path / "own.pem").write_bytes(issuer.issue([NAME, "127.0.0.1"], now=timezone.now()))
    with serving(
        "serve", migrated, *EVERYWHERE, PITBOOK_TLS_CERTIFICATE=tmp_path / "own.pem", **NO_WORKER
    ) as server:
        server.authority = tmp_path / "it" / "tls" / "authority.crt"
        assert "nothing to install" in server.get("/trust/", Host=NAME)[1]
        onward = ask(replace(server, authority=None), "/board/").headers["Location"]
        assert onward == f"https://{NAME}:{server.port}/board/"
    assert not (migrated / "tls").exists()


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--certificate", "/none/pit.crt"], "/none/pit.crt cannot be read"),
        (["--key", "pit.key"], "needs its certificate"),
        (["--certificate", "pit.crt", "--plain-http"], "uses no certificate"),
    ],
)
def test_options_that_cannot_work_are_refused_before_any_work(tmp_path, options, words):
    assert words in refusal("serve", "--port", 0, "--home", tmp_path, *options)
    assert not (tmp_path / "pitbook.sqlite3").exists()


def test_plain_http_says_that_it_is_for_a_proxy(migrated):
    with serving("serve", migrated, *EVERYWHERE, "--plain-http", **NO_WORKER) as server:
        assert "--plain-http is for use behind a proxy" in server.printed
        assert "plain HTTP" in server.get("/trust/")[1]
    assert not (migrated / "tls").exists()


def test_a_server_behind_a_named_proxy_still_speaks_plain_http_to_it(migrated):
    with serving("serve", migrated, *EVERYWHERE, PITBOOK_TLS_PROXY="127.0.0.1", **NO_WORKER) as server:
        assert "Serving on http://" in server.printed
        assert server.get("/trust/", X_Forwarded_Proto="https")[0] == 200
        assert server.get("/trust/")[0] == 301
