"""Runs `pitbook` as an operator would: in a process of its own."""

import os
import re
import signal
import ssl
import subprocess
import sys
import time
from contextlib import closing, contextmanager
from dataclasses import dataclass
from http.client import HTTPConnection, HTTPSConnection
from pathlib import Path
from secrets import token_hex
from sqlite3 import connect
from tempfile import TemporaryFile

from tests.commands.forks import Fork

PITBOOK = ["-m", "office.cli"]
ROOT = Path(__file__).parents[2]
PATIENCE_S = 240
# With a broker named, `serve` starts no worker.
NO_WORKER = {"CELERY_BROKER_URL": "memory://localhost/"}


def environment(**more):
    ours = ("PITBOOK_", "DJANGO_", "DATABASE_URL", "CELERY_")
    kept = {name: value for name, value in os.environ.items() if not name.startswith(ours)}
    return kept | {"PYTHONPATH": str(ROOT)} | {name: str(value) for name, value in more.items()}


def cold_start(arguments, **options):
    """A new interpreter, for a test that a `Fork` would not do for."""
    return subprocess.Popen([sys.executable, "-P", *map(str, arguments)], **options)


def python(*arguments, start=Fork, **variables):
    with TemporaryFile("w+") as out, TemporaryFile("w+") as err:
        process = start(arguments, env=environment(**variables), stdout=out, stderr=err)
        try:
            status = process.wait(PATIENCE_S)
        except BaseException:
            process.kill()
            raise
        out.seek(0)
        err.seek(0)
        return subprocess.CompletedProcess(arguments, status, out.read(), err.read())


def pitbook(*arguments, **variables):
    done = python(*PITBOOK, *arguments, **variables)
    assert "Traceback" not in done.stderr, done.stderr
    return done


def ok(*arguments, **variables):
    """The output of a command that must succeed."""
    done = pitbook(*arguments, **variables)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def refusal(*arguments, **variables):
    """The message of a command that must refuse its input."""
    done = pitbook(*arguments, **variables)
    assert (done.returncode, done.stdout) == (2, ""), done.stderr
    return done.stderr


def until(condition):
    deadline, pause_s = time.monotonic() + PATIENCE_S, 0.02
    while not (found := condition()):
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(pause_s)
        # Asking may cost a request or a connection, and the longest waits are for a schedule.
        pause_s = min(pause_s * 1.3, 1)
    return found


def sql(home, statement):
    with closing(connect(home / "pitbook.sqlite3", timeout=30)) as database, database:
        return database.execute(statement).fetchall()


@dataclass
class Server:
    process: Fork | subprocess.Popen
    log: Path
    port: int = 0
    # With this, `get` speaks HTTPS and trusts nothing else.
    authority: Path | None = None

    @property
    def printed(self):
        return self.log.read_text()

    def connect(self):
        if not self.authority:
            return HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE_S)
        trusting = ssl.create_default_context(cafile=self.authority)
        return HTTPSConnection("127.0.0.1", self.port, timeout=PATIENCE_S, context=trusting)

    def get(self, path, method="GET", **headers):
        with closing(self.connect()) as connection:
            connection.request(method, path, headers={k.replace("_", "-"): v for k, v in headers.items()})
            response = connection.getresponse()
            return response.status, response.read().decode(errors="replace")

    def stop(self, how=signal.SIGTERM):
        self.process.send_signal(how)
        return self.process.wait(PATIENCE_S)

    def announced(self):
        assert self.process.poll() is None, self.printed
        return re.search(r"Serving on https?://127\.0\.0\.1:(\d+)/", self.printed)


@contextmanager
def serving(command, home, *arguments, start=Fork, **variables):
    log = home.parent / f"{command}-{token_hex(4)}.log"
    with log.open("w") as stream:
        process = start(
            [*PITBOOK, command, "--port", "0", "--home", str(home), *map(str, arguments)],
            env=environment(**variables),
            cwd=home.parent,
            stdout=stream,
            stderr=stream,
        )
    server = Server(process, log)
    try:
        server.port = int((announced := until(server.announced))[1])
        if "https" in announced[0]:
            server.authority = home / "tls" / "authority.crt"
        yield server
    finally:
        server.stop()
    assert "Traceback" not in server.printed, server.printed
