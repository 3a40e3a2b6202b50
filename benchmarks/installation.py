"""A casino outside this process, run by the product's own commands and servers."""

import os
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import psycopg

from benchmarks.harness import require_syncing

PITBOOK = [sys.executable, "-m", "office.cli"]
START_WITHIN_S = 120
SECRETS = {"PITBOOK_SECRET_KEY": "secret-key", "PITBOOK_PIN_PEPPER": "pin-pepper"}


@dataclass(frozen=True)
class Cost:
    seconds: float
    peak_mb: float


@dataclass(frozen=True)
class Installation:
    home: Path
    # Empty for SQLite.
    database_url: str = ""

    @classmethod
    def played(cls, home: Path, *, days: int, tables: int, copy_to: Path) -> "Installation":
        """A copy of a practice casino, which is played only if `home` does not hold it yet."""
        if not home.exists():
            cls(home).run("demo", "--no-serve", "--days", str(days), "--tables", str(tables))
        copy = cls(shutil.copytree(home, copy_to))
        copy.run("manage", "migrate")
        return copy

    def empty(self, name: str, server: str) -> "Installation":
        """With the same secrets, in a new database on that PostgreSQL server or, without one, on SQLite."""
        home = self.home.with_name(name)
        home.mkdir()
        for secret in SECRETS.values():
            shutil.copy(self.home / secret, home)
        if not server:
            return Installation(home)
        with psycopg.connect(server, autocommit=True) as admin:
            require_syncing(admin)
            admin.execute(f'CREATE DATABASE "{name}"')
        return Installation(home, f"{server.rpartition('/')[0]}/{name}")

    def moved(self, name: str, server: str) -> "Installation":
        there, backup = self.empty(name, server), self.home.with_name(f"{name}.backup")
        self.run("backup", str(backup))
        there.run("restore", str(backup))
        return there

    def run(self, *arguments: str) -> Cost:
        start = time.perf_counter()
        process = subprocess.Popen([*PITBOOK, *arguments], env=self.environment(), stdout=subprocess.DEVNULL)
        _, status, used = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode:
            raise SystemExit(f"pitbook {' '.join(arguments)} ended with {process.returncode}.")
        # Linux counts in KiB, and macOS in bytes.
        return Cost(
            time.perf_counter() - start, used.ru_maxrss / (1e6 if sys.platform == "darwin" else 976.6)
        )

    @contextmanager
    def serve(self, *options: str) -> Iterator[int]:
        """`pitbook serve`, with its background work. Gives the port."""
        port = _free_port()
        with self._running(*PITBOOK, "serve", "--port", str(port), *options):
            yield self._when_up(port)

    @contextmanager
    def gunicorn(self, **variables: str) -> Iterator[int]:
        port = _free_port()
        command = (sys.executable, "-m", "gunicorn", "-c", "python:casino.gunicorn")
        with self._running(*command, PITBOOK_BIND=f"127.0.0.1:{port}", **variables):
            yield self._when_up(port)

    @contextmanager
    def production(self) -> Iterator[int]:
        """gunicorn, Redis, and a Celery worker with its beat."""
        port = _free_port()
        broker = {"CELERY_BROKER_URL": f"redis://127.0.0.1:{port}/0"}
        worker = (sys.executable, "-m", "celery", "-A", "casino.celery", "worker", "--beat")
        with ExitStack() as stack:
            redis = ("redis-server", "--bind", "127.0.0.1", "--port", str(port), "--save", "")
            stack.enter_context(self._running(*redis))
            stack.enter_context(self._running(*worker, "--concurrency", "1", **broker))
            yield stack.enter_context(self.gunicorn(**broker))

    @contextmanager
    def _running(self, *command: str, **variables: str) -> Iterator[None]:
        with (self.home / "servers.log").open("a") as log:
            process = subprocess.Popen(command, env=self.environment() | variables, stdout=log, stderr=log)
        try:
            yield
        finally:
            process.terminate()
            process.wait()

    def environment(self) -> dict[str, str]:
        kept = {name: value for name, value in os.environ.items() if not name.startswith("CELERY_")}
        if self.database_url:
            # On PostgreSQL, gunicorn takes them from the environment alone.
            kept |= {name: (self.home / file).read_text().strip() for name, file in SECRETS.items()}
        return kept | {"PITBOOK_HOME": str(self.home), "DATABASE_URL": self.database_url}

    def _when_up(self, port: int) -> int:
        deadline = time.monotonic() + START_WITHIN_S
        while time.monotonic() < deadline:
            with suppress(OSError), build_opener(ProxyHandler({})).open(f"http://127.0.0.1:{port}/healthz"):
                return port
            time.sleep(0.2)
        raise SystemExit(f"The server did not start:\n{(self.home / 'servers.log').read_text()[-2000:]}")


def _free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]
