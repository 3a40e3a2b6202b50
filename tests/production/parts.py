"""The real parts of a production system, each a process of the test's own that it can stop and start."""

import json
import os
import re
import shutil
import subprocess
import tempfile
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from functools import cache
from http.client import HTTPConnection
from pathlib import Path
from secrets import token_hex
from threading import Thread
from urllib.parse import urlencode

import psycopg
import redis

from tests.commands import running
from tests.commands.forks import Fork, forked_with_pipe
from tests.commands.running import PATIENCE_S, ROOT, environment, until

SECRETS = {"PITBOOK_SECRET_KEY": "k3y" + "0123456789abcdef" * 4, "PITBOOK_PIN_PEPPER": "pepper for the tests"}
TOKEN = "Tok3n-of-the-pit-boss_0123456789abcdefghijk"
DATABASE_PASSWORD = "db-passw0rd"
GUNICORN = ["-m", "gunicorn", "-c", "python:casino.gunicorn"]
CELERY = ["-m", "celery", "--quiet", "-A", "casino.celery"]


@contextmanager
def short_folder():
    """A socket's path is limited to about 100 bytes."""
    with tempfile.TemporaryDirectory(prefix="pitbook-", dir="/tmp") as folder:
        yield Path(folder)


@cache
def _postgres_bin():
    found = subprocess.check_output(
        ["bash", "-c", '. "$0"; postgres_bin', ROOT / "scripts/lib.sh"], text=True
    )
    return Path(found.strip())


def copy_cluster(source, target):
    """With its owner, which `shutil` would not keep."""
    subprocess.run(["cp", "-Rp", source, target], check=True)


class Postgres:
    """On a private socket in `folder`. It is a new server, or a copy of a stopped one's data."""

    def __init__(self, folder, data=None):
        self.folder, self.data = folder, folder / "data"
        # PostgreSQL refuses to run as root.
        self.user = "nobody" if os.getuid() == 0 else None
        if self.user:
            shutil.chown(folder, self.user)
        if data:
            copy_cluster(data, self.data)
        else:
            small = ("--no-locale", "--no-sync", "--wal-segsize=1")
            self._run("initdb", "-U", "admin", "-A", "trust", "-E", "UTF8", *small)

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        with suppress(subprocess.CalledProcessError):
            self.stop("fast")

    def start(self):
        options = f"-k {self.folder} -p 5432 -c listen_addresses="
        self._run("pg_ctl", "start", "-w", "-l", self.folder / "log", "-o", options)

    def stop(self, mode="immediate"):
        self._run("pg_ctl", "stop", "-m", mode)

    def url(self, role, database="pitbook"):
        host = str(self.folder).replace("/", "%2F")
        return f"postgres://{role}:{DATABASE_PASSWORD}@{host}:5432/{database}"

    def connect(self, role, database="pitbook"):
        return psycopg.connect(self.url(role, database), autocommit=True)

    def make_roles(self):
        subprocess.run(
            [_postgres_bin() / "psql", "-Xq", "-f", ROOT / "deploy/roles.sql", self.url("admin", "postgres")],
            env=environment(OWNER_PASSWORD=DATABASE_PASSWORD, SERVING_PASSWORD=DATABASE_PASSWORD),
            check=True,
        )

    def _run(self, program, *arguments):
        command = [_postgres_bin() / program, "-D", self.data, *arguments]
        subprocess.run(command, user=self.user, cwd=self.folder, check=True, stdout=subprocess.DEVNULL)


class Redis:
    def __init__(self, folder):
        self.folder, self.socket = folder, folder / "redis.sock"
        self.url = f"redis+socket://{self.socket}"
        self.client = redis.Redis(unix_socket_path=str(self.socket), retry=None)

    def start(self):
        program = shutil.which("redis-server") or shutil.which("valkey-server")
        assert program, "Redis is not installed. Run scripts/test, which installs it."
        self.process = subprocess.Popen(
            [program, "--port", "0", "--unixsocket", self.socket, "--save", ""],
            cwd=self.folder,
            stdout=subprocess.DEVNULL,
        )
        until(self._answers)

    def stop(self):
        self.process.kill()
        self.process.wait()

    def waiting(self):
        """The names of the tasks in the queue."""
        return [json.loads(message)["headers"]["task"] for message in self.client.lrange("pitbook", 0, -1)]

    def _answers(self):
        with suppress(redis.ConnectionError):
            return self.client.ping()


@dataclass
class Answer:
    status: int
    headers: object
    text: str

    def json(self):
        return json.loads(self.text)


@dataclass
class Service:
    process: Fork
    printed: list
    port: int = 0

    @property
    def log(self):
        return "".join(self.printed)

    @property
    def lines(self):
        """Fails unless every line is JSON."""
        return [json.loads(line) for line in list(self.printed)]

    def until(self, condition):
        def alive_and_met():
            assert self.process.poll() is None, self.log
            return condition()

        try:
            return until(alive_and_met)
        except AssertionError as error:
            error.add_note(self.log)
            raise

    def kill(self):
        self.process.kill()

    def ask(self, path, body=None, **headers):
        with closing(HTTPConnection("127.0.0.1", self.port, PATIENCE_S)) as connection:
            named = {name.replace("_", "-"): value for name, value in headers.items()}
            connection.request("GET" if body is None else "POST", path, body, named)
            response = connection.getresponse()
            return Answer(response.status, response.headers, response.read().decode(errors="replace"))

    def api(self, route, data=None, key=None):
        """As the pit boss."""
        return self.ask(
            f"/api/v1/{route}",
            data and json.dumps(data),
            Authorization=f"Bearer {TOKEN}",
            Idempotency_Key=key or token_hex(8),
            Content_Type="application/json",
        )

    def submit(self, path, fields, **headers):
        """A page's form, with a CSRF cookie and the token that matches it."""
        body = urlencode(fields | {"csrfmiddlewaretoken": "c" * 32})
        form = "application/x-www-form-urlencoded"
        return self.ask(path, body, Content_Type=form, Cookie=f"csrftoken={'c' * 32}", **headers)


@dataclass
class Casino:
    home: Path
    postgres: Postgres | None = None

    def variables(self, role="pitbook", **more):
        database = {"DATABASE_URL": self.postgres.url(role)} if self.postgres else {}
        return {"PITBOOK_HOME": self.home, "PITBOOK_REQUESTS_A_MINUTE": 0} | SECRETS | database | more

    def sql(self, statement):
        """As the owner."""
        if not self.postgres:
            return running.sql(self.home, statement)
        with self.postgres.connect("owner") as database:
            cursor = database.execute(statement)
            return cursor.fetchall() if cursor.description else []

    def count(self, rows):
        return self.sql(f"SELECT count(*) FROM {rows}")[0][0]

    def pitbook(self, *arguments, **more):
        return running.ok(*arguments, **self.variables(**more))

    @contextmanager
    def running(self, command, **more):
        """The log comes through a pipe, which no limit on files touches."""
        env = environment(**self.variables(**more))
        with forked_with_pipe(command, env=env, cwd=self.home.parent) as (process, printed):
            service = Service(process, [])
            reader = Thread(target=service.printed.extend, args=[printed], daemon=True)
            reader.start()
            try:
                yield service
            finally:
                service.kill()
                reader.join(PATIENCE_S)

    @contextmanager
    def gunicorn(self, workers=1, **more):
        with self.running(GUNICORN, PITBOOK_BIND="127.0.0.1:0", PITBOOK_WORKERS=workers, **more) as server:
            server.until(lambda: server.log.count("Booting worker") == workers)
            server.port = int(re.search(r"Listening at: http://127\.0\.0\.1:(\d+)", server.log)[1])
            yield server

    def beat(self, broker, **more):
        return self.running([*CELERY, "beat"], CELERY_BROKER_URL=broker.url, **more)

    def worker(self, broker, *arguments, **more):
        return self.running([*CELERY, "worker", *arguments], CELERY_BROKER_URL=broker.url, **more)
