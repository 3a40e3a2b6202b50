"""A real Celery worker, as `serve` runs it."""

import signal
import socket
import subprocess

import pytest

from tests.commands.running import PATIENCE_S, PITBOOK, cold_start, environment, pitbook, serving, sql, until

pytestmark = pytest.mark.slow

ARCHIVED = "SELECT revision_id, pdf FROM archive ORDER BY revision_id"


def test_each_revision_of_a_signed_off_day_is_archived_exactly_once(played):
    revisions = [key for (key,) in sql(played, "SELECT id FROM revision ORDER BY id")]
    assert (len(revisions), sql(played, ARCHIVED)) == (3, []), "the day and its two shifts"
    # Two servers, so that two workers race for the same reports.
    with serving("serve", played), serving("serve", played):
        until(lambda: len(sql(played, ARCHIVED)) == len(revisions))
    assert [(key, pdf[:5]) for key, pdf in sql(played, ARCHIVED)] == [(key, b"%PDF-") for key in revisions]
    assert sql(played, "SELECT count(*) FROM journal WHERE action = 'archive_report'") == [(3,)]
    assert pitbook("verify", "--home", played).returncode == 0
    assert {path.suffix for path in played.parent.iterdir() if path != played} == {".log"}


def test_the_worker_does_not_outlive_a_server_that_is_killed(migrated):
    server = cold_start(
        [*PITBOOK, "serve", "--port", "0", "--home", migrated],
        env=environment(),
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    )
    assert any(line.startswith("Serving") for line in server.stdout)
    server.send_signal(signal.SIGKILL)
    # The worker shares the server's standard error, which ends only when both have.
    assert server.communicate(timeout=PATIENCE_S)[1] == ""


def test_a_broker_that_is_down_does_not_fail_the_form_that_asked_for_a_task(tmp_path):
    ask = "from casino.celery import queue; queue('pitbook.archive_report', 1)"
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        broker = f"redis://127.0.0.1:{deaf.getsockname()[1]}/0"
        done = pitbook("manage", "shell", "-c", ask, "--home", tmp_path, CELERY_BROKER_URL=broker)
    assert (done.returncode, "waits for the sweep" in done.stderr) == (0, True)
