"""The log says what failed and where, and nothing that anybody typed."""

import logging
import socket
import sys

import pytest

from casino import logs
from tests.house import PASSWORD, PIN
from tests.production.parts import TOKEN

pytestmark = pytest.mark.slow

LINK = "0ne-time_link-0123456789abcdefghijklmnopqrs"
IDENTITY = {"full_name": "Zuberi Quill", "document": "Passport", "document_number": "XK9917733"}
PRIVATE = [PASSWORD, f"'{PIN}'", TOKEN, LINK, "Quill", "XK9917733", "db-passw0rd", "argon2"]


def assert_nothing_private(service):
    assert service.lines
    assert [text for text in PRIVATE if text in service.log] == []


def test_real_failures_are_logged_without_what_was_sent(on_postgres):
    casino = on_postgres
    # PostgreSQL's refusal quotes the whole row.
    casino.sql("ALTER TABLE player_identity ADD CONSTRAINT nobody CHECK (false) NOT VALID")
    casino.sql("ALTER TABLE account ADD CONSTRAINT nobody CHECK (false) NOT VALID")
    [(player,)] = casino.sql("SELECT max(id) FROM player")
    casino.sql("DELETE FROM player_identity")
    with casino.gunicorn() as server:
        assert server.api("player-identities/", {"player": player, **IDENTITY}).status == 500
        assert server.submit("/sign-in/", {"username": "101", "password": PASSWORD}).status == 500
        server.submit("/sign-in/", {"username": PASSWORD, "password": PASSWORD})
        assert server.ask(f"/join/{LINK}/", "no=token").status == 403
        assert server.ask("/sign-in/", Host="Quill").status == 400
        with socket.create_connection(("127.0.0.1", server.port)) as raw:
            raw.sendall(f"GET /search/ HTTP/1.1\r\nZuberi Quill {PASSWORD}\r\n\r\n".encode())
            assert b" 400 " in raw.recv(100)
        casino.postgres.stop()
        assert server.ask(f"/join/{LINK}/?q=Quill").status == 503
        server.until(lambda: "/join/[hidden]/" in server.lines[-1].get("path", ""))
    assert_nothing_private(server)
    first = next(line for line in server.lines if line.get("status") == 500)
    assert (first["method"], first["path"]) == ("POST", "/api/v1/player-identities/")
    assert first["errors"][0]["error"] == "django.db.utils.IntegrityError: 23514 player_identity nobody"
    assert any("in take_identity" in frame for frame in first["errors"][0]["frames"])


def test_a_task_that_fails_is_logged_without_its_exception_s_words(on_sqlite, broker):
    ask = "from casino.celery import app; app.send_task('pitbook.archive_report', ['Zuberi Quill'])"
    on_sqlite.pitbook("manage", "shell", "-c", ask, CELERY_BROKER_URL=broker.url)
    with on_sqlite.worker(broker) as worker:
        worker.until(lambda: "ValueError" in worker.log)
    assert_nothing_private(worker)


@pytest.mark.parametrize("formatter", [logs.JsonLines(), logs.PlainLines()], ids=["json", "plain"])
def test_a_cause_a_query_and_an_address_are_hidden_in_either_format(formatter):
    try:
        try:
            int(PASSWORD)
        except ValueError as error:
            raise KeyError(PASSWORD) from error
    except KeyError as error:
        arguments = ("/search/?q=Quill", "redis://:db-passw0rd@broker/0", error)
        record = logging.LogRecord("any", logging.ERROR, "", 0, "%s %s %r", arguments, sys.exc_info())
    line = formatter.format(record)
    assert [text for text in PRIVATE if text in line] == []
    assert all(part in line for part in ("KeyError", "ValueError", "/search/", "broker/0", "test_logs"))
