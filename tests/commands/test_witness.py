"""`pitbook witness` against one real `pitbook serve`, whose database is changed under it."""

import hashlib
import json
import shutil
import socket
import sqlite3
import threading
import time
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest
from click.testing import CliRunner

from casino.refusals import Invalid
from casino.witness import client
from office.cli import main
from tests.commands.forks import Fork
from tests.commands.running import (
    NO_WORKER,
    PATIENCE_S,
    PITBOOK,
    Server,
    cold_start,
    environment,
    pitbook,
    serving,
    sql,
    until,
)
from tests.mail.post_office import PostOffice, body_of
from tests.tls.handshakes import loopback_tls

pytestmark = pytest.mark.slow

ROLES = ("surveillance", "auditor", "duty_manager", "pit_boss")


@dataclass
class Casino:
    home: Path
    server: Server

    @property
    def url(self):
        return f"http://127.0.0.1:{self.server.port}"

    @property
    def anchor(self):
        return "{}:{}".format(*sql(self.home, "SELECT entry, hash FROM journal_head")[0])

    def pass_on(self, request):
        return self.server.get(request.path, Authorization=request.headers["Authorization"])[1]

    @contextmanager
    def as_its_owner(self):
        """With the guards off, and afterwards on again."""
        with closing(sqlite3.connect(self.home / "pitbook.sqlite3", timeout=30)) as database, database:
            guards = database.execute("SELECT name, sql FROM sqlite_master WHERE type = 'trigger'").fetchall()
            database.execute("BEGIN IMMEDIATE")
            for name, _ in guards:
                database.execute(f'DROP TRIGGER "{name}"')
            yield database
            for _, statement in guards:
                database.execute(statement)

    def change_an_amount(self, *, rebuild=True):
        """Returns the entry in which it was written."""
        with self.as_its_owner() as database:
            query = "SELECT id, entry FROM record WHERE form = 'click' AND serial = 2"
            [(key, entry)] = database.execute(query)
            database.execute("UPDATE record SET amount = amount - 100 WHERE id = ?", [key])
            written = json.loads(
                database.execute("SELECT text FROM journal WHERE entry = ?", [entry]).fetchone()[0]
            )
            for table, columns, *_ in written["writes"]:
                if table == "record":
                    columns["amount"] -= 100
            database.execute("UPDATE journal SET text = ? WHERE entry = ?", [json.dumps(written), entry])
            if rebuild:
                chain(database)
        return entry

    def grow(self, count):
        with self.as_its_owner() as database:
            [(last,)] = database.execute("SELECT count(*) FROM journal")
            database.executemany(
                "INSERT INTO journal (entry, at, action, text, hash) VALUES (?, '2026-03-14', 'test', ?, '')",
                [(last + n, f"Entry {last + n}") for n in range(1, count + 1)],
            )
            chain(database)

    def cut(self, last):
        with self.as_its_owner() as database:
            database.execute("DELETE FROM journal WHERE entry > ?", [last])
            chain(database)


def chain(database):
    entry, digest = 0, "0" * 64
    for entry, text in database.execute("SELECT entry, text FROM journal ORDER BY entry").fetchall():
        digest = hashlib.sha256((digest + text).encode()).hexdigest()
        database.execute("UPDATE journal SET hash = ? WHERE entry = ?", [digest, entry])
    database.execute("UPDATE journal_head SET entry = ?, hash = ?", [entry, digest])


def copy(source, target):
    with closing(sqlite3.connect(source)) as one, closing(sqlite3.connect(target, timeout=30)) as other:
        one.backup(other)


@pytest.fixture(scope="module")
def served(tmp_path_factory, played_once):
    home = shutil.copytree(played_once, tmp_path_factory.mktemp("served") / "home")
    for role in ROLES:
        digest = hashlib.sha256(role.encode()).hexdigest()
        sql(
            home,
            "INSERT INTO api_token (account_id, name, digest, created_at, expires_at) "
            f"SELECT account.id, 'Witness', '{digest}', '2026-01-01', '2999-01-01' "
            f"FROM account JOIN staff ON staff.id = staff_id WHERE role_codes = '{role}' LIMIT 1",
        )
    copy(home / "pitbook.sqlite3", home.parent / "honest")
    # So that nothing else writes to the journal.
    with serving("serve", home, **NO_WORKER) as server:
        yield Casino(home, server)


@pytest.fixture
def casino(served):
    copy(served.home.parent / "honest", served.home / "pitbook.sqlite3")
    return served


@pytest.fixture
def look(casino, tmp_path):
    def run(*more, url=casino.url, token="surveillance", **variables):
        variables |= {"PITBOOK_HOME": str(tmp_path / "witness"), "PITBOOK_WITNESS_TOKEN": token}
        done = CliRunner().invoke(
            main, ["witness", url, "--once", *more], env=variables, catch_exceptions=False
        )
        return done.exit_code, done.output

    return run


@contextmanager
def standing_in(answer, tls=None):
    """A server of the test's own. `answer` gives a status, headers and a body for each request."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            status, headers, body = answer(self)
            self.send_response(status)
            for header in headers.items():
                self.send_header(*header)
            self.end_headers()
            self.wfile.write(body.encode())

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        try:
            yield f"{'https' if tls else 'http'}://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


def assert_ends(outcome, status, *said):
    assert outcome[0] == status, outcome[1]
    for words in said:
        assert words in outcome[1]


def test_a_journal_rebuilt_with_one_amount_changed_passes_verify_and_the_witness_exits_1(casino, tmp_path):
    home, anchor = tmp_path / "witness", casino.anchor
    witness = ["witness", casino.url, "--token", "surveillance", "--once", "--home", home]
    first = pitbook(*witness, start=cold_start)
    assert (first.returncode, anchor in first.stdout) == (0, True), first.stderr

    entry = casino.change_an_amount()
    assert pitbook("verify", "--home", casino.home).returncode == 0
    second = pitbook(*witness)
    assert second.returncode == 1
    assert f"rebuilt: entry {entry} is not as it was" in second.stdout
    assert anchor in (home / "witness.log").read_text()
    assert {file.name for file in home.iterdir()} <= {"witness.sqlite3", "witness.log", "witness.lock"}
    assert {file.stat().st_mode & 0o077 for file in (home, home / "witness.sqlite3")} == {0}


def test_a_journal_that_only_grows_holds_over_many_pages_and_its_new_head_is_kept(casino, look):
    assert_ends(look(), 0, "First look")
    last = int(casino.anchor.partition(":")[0])
    casino.grow(4500)
    assert_ends(look(token="auditor"), 0, f"History holds. Anchor: {casino.anchor}")
    assert_ends(look(token="duty_manager"), 0)
    assert sql(casino.home, "SELECT last_entry FROM witness_look ORDER BY at") == [
        (last,),
        *[(last + 4500,)] * 2,
    ]
    casino.cut(last + 4499)
    assert_ends(look(), 1, "cut short", "honest restore")


def test_the_alarm_stays_until_it_is_accepted_and_the_old_evidence_is_kept(casino, look, tmp_path):
    assert_ends(look("--accept", "Nothing"), 2, "nothing to accept")
    look()
    honest = casino.anchor
    last = int(honest.partition(":")[0])
    casino.cut(last - 3)
    assert_ends(look(), 1, "cut short", honest)
    copy(casino.home.parent / "honest", casino.home / "pitbook.sqlite3")
    assert_ends(look(), 1, "ALARM")
    assert_ends(look(token="wrong"), 1, "ALARM")

    casino.cut(last - 3)
    casino.grow(10)
    assert_ends(look("--accept", " "), 2, "reason")
    assert_ends(look("--accept", "Restored", token="wrong"), 2, "refuses the token")
    assert_ends(look("--accept", "Restored after the fire"), 0, "set aside: 3", casino.anchor)
    assert_ends(look(), 0, "History holds")
    with closing(sqlite3.connect(tmp_path / "witness/witness.sqlite3")) as kept:
        assert (honest,) in kept.execute("SELECT entry || ':' || hash FROM set_aside")
    assert "Restored after the fire" in (tmp_path / "witness/witness.log").read_text()
    casino.change_an_amount()
    assert_ends(look(), 1, "rebuilt")


@pytest.mark.parametrize("seen_before", [True, False])
def test_a_changed_entry_is_found_though_its_hash_was_left_alone(casino, look, seen_before):
    if seen_before:
        look()
    entry = casino.change_an_amount(rebuild=False)
    assert_ends(look(), 1, f"ntry {entry} ")
    assert_ends(look("--accept", "A bad disk"), 0)
    assert_ends(look(), 0)


def test_a_server_that_echoes_the_old_hashes_is_found_out(casino, look):
    old = dict(sql(casino.home, "SELECT entry, hash FROM journal"))

    def echo(request):
        page = json.loads(casino.pass_on(request))
        for proof in page["results"]:
            proof |= {"hash": old[proof["entry"]], "follows": True}
        return 200, {}, json.dumps(page)

    with standing_in(echo) as url:
        assert_ends(look(url=url), 0)
        entry = casino.change_an_amount()
        assert_ends(look(url=url), 1, f"entry {entry} is not as it was")


def test_another_spelling_of_the_url_is_held_to_the_same_history(casino, look):
    look()
    other = f"http://LOCALHOST:{casino.server.port}/api/v1/"
    assert_ends(look(url=other), 0, "History holds")
    casino.change_an_amount()
    assert_ends(look(url=other), 1, "rebuilt")


@pytest.mark.parametrize(("entries", "knows_the_token"), [(5, True), (5, False), (0, False)])
def test_another_casino_or_an_empty_one_is_an_alarm(casino, look, entries, knows_the_token):
    look()
    casino.cut(0)
    if entries:
        casino.grow(entries)
    if not knows_the_token:
        sql(casino.home, "DELETE FROM api_token")
    assert_ends(look(), 1, "not the one that this witness has been watching")


def test_what_proves_nothing_exits_2_and_raises_no_alarm(casino, look):
    look()
    assert_ends(look(token="wrong"), 2, "refuses the token")
    assert_ends(look(token="pit_boss"), 2, "must be surveillance's")
    assert_ends(look(token="two\nlines"), 2, "no token")
    assert_ends(look(url="pit.local"), 2, "as a browser shows it")
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        assert_ends(look(url=f"http://127.0.0.1:{unheard.getsockname()[1]}"), 2, "cannot be reached")
    for body in ("<html>", "[]", '{"last": 9, "results": []}', '{"last": "9", "results": [{"entry": 1}]}'):
        with standing_in(lambda _, body=body: (200, {}, body)) as url:
            assert_ends(look(url=url), 2, "not as a Pitbook casino does")
    with standing_in(lambda _: (400, {}, '{"code": "https_required"}')) as url:
        assert_ends(look(url=url), 2, "Begin the URL with https", "new token")
    assert_ends(look(), 0, "History holds")


def test_the_token_is_not_sent_where_a_redirect_points(look):
    asked = []
    with (
        standing_in(lambda request: (asked.append(request.path) or 200, {}, "")) as target,
        standing_in(lambda request: (307, {"Location": target + request.path}, "")) as url,
    ):
        assert_ends(look(url=url, http_proxy=target, no_proxy=""), 2, f"redirects to {target}")
    assert asked == []


def test_the_token_goes_only_to_a_certificate_that_is_trusted(casino, look, tmp_path):
    tls, ca = loopback_tls(tmp_path / "house")
    _, other = loopback_tls(tmp_path / "other")
    with standing_in(lambda request: (200, {}, casino.pass_on(request)), tls) as url:
        assert_ends(look(url=url), 2, "not trusted", "--ca")
        assert_ends(look("--ca", str(other), url=url), 2, "not trusted")
        assert_ends(look("--ca", __file__, url=url), 2, "not a certificate")
        assert sql(casino.home, "SELECT * FROM witness_look") == []
        assert_ends(look("--ca", str(ca), url=url), 0, casino.anchor)


def test_http_beyond_loopback_is_refused_before_anything_is_sent():
    with pytest.raises(Invalid, match="in clear"):
        client.Casino("http://pit.example", "token")


def test_a_home_that_has_lost_its_anchors_does_not_start_afresh(casino, look, tmp_path):
    look()
    store = tmp_path / "witness/witness.sqlite3"
    store.write_text("Not a database, though it is long enough to look like one.")
    assert_ends(look(), 2, "cannot be used")
    store.unlink()
    assert_ends(look(), 2, "has been lost")
    assert_ends(look("--home", str(casino.home)), 2, "a casino's home")


def test_an_alarm_that_could_not_be_mailed_is_mailed_once_by_a_later_run(casino, look):
    office = PostOffice()
    to = ["--mail-to", "owner@example.com"]
    mail = {"PITBOOK_MAIL_SERVER": office.url, "PITBOOK_MAIL_FROM": "witness@example.com"}
    assert_ends(look(*to), 2, "set PITBOOK_MAIL_SERVER")
    look(*to, **mail)
    casino.change_an_amount()
    assert_ends(look(*to, **mail), 1, "was not sent")
    with office.open():
        for _ in range(2):
            assert_ends(look(*to, **mail), 1)
    (message,) = office.take()
    assert "ALARM" in message["Subject"]
    assert "has been rebuilt" in body_of(message)


def test_left_running_it_outlasts_a_silence_says_so_and_exits_1_on_a_rebuilt_journal(casino, tmp_path):
    def heard(words):
        return until(lambda: any(words in message["Subject"] for message in office.received))

    log = tmp_path / "printed"
    options = [
        "--every=1",
        "--silent-after=0",
        "--mail-to=owner@example.com",
        f"--home={tmp_path / 'witness'}",
    ]
    with PostOffice().open() as office, log.open("w") as stream:
        variables = environment(
            PITBOOK_WITNESS_TOKEN="auditor", PITBOOK_MAIL_SERVER=office.url, PITBOOK_MAIL_FROM="w@example.com"
        )
        process = Fork(
            [*PITBOOK, "witness", casino.url, *options], env=variables, stdout=stream, stderr=stream
        )
        try:
            until(lambda: "First look" in log.read_text())
            sql(casino.home, "UPDATE api_token SET expires_at = '2000-01-01'")
            heard("is silent")
            sql(casino.home, "UPDATE api_token SET expires_at = '2999-01-01'")
            heard("answers again")
            entry = casino.change_an_amount()
            assert process.wait(PATIENCE_S) == 1
        finally:
            process.kill()
    assert "silent too long" in log.read_text()
    assert f"entry {entry} is not as it was" in log.read_text()
    assert [message["Subject"].rpartition(". ")[2] for message in office.received] == [
        "The casino is silent",
        "The casino answers again",
        "ALARM: history has changed",
    ]


def test_an_answer_that_drips_is_given_up(monkeypatch):
    monkeypatch.setattr(client, "TIMEOUT_S", 1)

    def drip(listener):
        with listener.accept()[0] as line, suppress(OSError):
            line.sendall(b"HTTP/1.1 200 OK\r\nContent-Length: 600\r\n\r\n")
            for _ in range(600):
                sent.append(line.send(b" "))
                time.sleep(0.05)

    sent = []
    with socket.create_server(("127.0.0.1", 0)) as listener:
        server = threading.Thread(target=drip, args=[listener])
        server.start()
        with pytest.raises(client.NoAnswer):
            client.Casino(f"http://127.0.0.1:{listener.getsockname()[1]}", "token").proofs(0, "c")
        server.join()
    assert len(sent) < 600
