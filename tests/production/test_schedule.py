import errno
import signal
import subprocess
import time
from datetime import UTC, datetime, timedelta
from types import SimpleNamespace

import pytest
from django.utils import timezone

from casino import background, scheduling
from casino.celery import EVERY_S, app
from casino.house import heartbeats
from casino.house.models import Heartbeat
from casino.records import erasure
from casino.scheduling import Scheduler
from tests.audit.desk import CORRECT, Desk, csv
from tests.commands.running import until
from tests.production.test_deploy_files import unit
from tests.production.test_workers import revise_the_signed_off_day
from tests.reports.reading import signed_in

pytestmark = pytest.mark.slow

QUICK = {"PITBOOK_SILENCE_SECONDS": 6}
# A worker whose one process is given a task that does not end.
AT_A_LONG_TASK = """
import signal, django
from casino.celery import app
django.setup()
app.control.purge()
@app.task(name="long")
def long():
    signal.pause()
app.send_task("long")
app.worker_main(["worker", "--concurrency=1"])
"""
# Celery's command, with a broker that takes a task and never answers.
AT_A_DEAF_BROKER = """
import threading
from celery.__main__ import main
from casino import scheduling
def never_answers(*_):
    threading.Event().wait()
scheduling.has_room = never_answers
main()
"""


def test_the_schedule_goes_on_when_a_clock_that_was_300_days_ahead_is_put_right(monkeypatch):
    clock, sent = [datetime(2027, 1, 8, tzinfo=UTC)], set()
    monkeypatch.setattr(app, "now", lambda: clock[0])
    monkeypatch.setattr(Scheduler, "producer", None)
    monkeypatch.setattr(Scheduler, "apply_entry", lambda self, entry, producer: sent.add(entry.task))
    scheduler = Scheduler(app)
    scheduler.tick()
    clock[0] -= timedelta(days=300)
    for _ in range(2000):
        clock[0] += timedelta(seconds=max(scheduler.tick(), 0.01))
    assert sent >= set(EVERY_S)


def test_the_costly_sweeps_are_sent_only_after_a_change_or_in_a_new_minute(pit, monkeypatch):
    clock, sent, scheduler = [600.0], [], Scheduler(app)
    monkeypatch.setattr(scheduling, "time", SimpleNamespace(time=lambda: clock[0]))
    # It would close the test's transaction.
    monkeypatch.setattr(scheduling, "close_old_connections", lambda: None)
    monkeypatch.setattr(scheduler, "apply_async", lambda entry, **_: sent.append(entry.task))

    def sent_at(second):
        clock[0], sent[:] = 600 + second, []
        for task in ("pitbook.sweep", "pitbook.follow_break_list", "pitbook.nightly"):
            scheduler.apply_entry(scheduler.schedule[task])
        return len(sent)

    assert [sent_at(0), sent_at(10), sent_at(20)] == [3, 1, 1]
    pit.start_day()
    assert [sent_at(30), sent_at(59), sent_at(60), sent_at(70)] == [3, 1, 3, 1]


def test_a_task_is_sent_when_it_has_work_and_not_before(pit, monkeypatch, tmp_path):
    # An erasure in an earlier test was never committed, so its marker is still there.
    monkeypatch.setattr(erasure, "_marker_file", lambda: tmp_path / "erasing")
    app.loader.import_default_modules()
    names = ("sweep_logs", "sweep_spins", "send_mail", "second_copy", "finish_erasure")

    def with_work():
        return {name for name in names if app.tasks[f"pitbook.{name}"].has_work()}

    for name in ("sweep_spins", "send_mail"):
        app.tasks[f"pitbook.{name}"]()
    assert with_work() == set()
    pit.start_day()
    Desk(pit).upload(csv(CORRECT))
    assert with_work() == {"sweep_logs"}
    app.tasks["pitbook.sweep_logs"]()
    assert with_work() == {"sweep_spins"}
    app.tasks["pitbook.sweep_spins"]()
    assert with_work() == set()
    (tmp_path / "erasing").touch()
    assert with_work() == {"finish_erasure"}


def test_without_a_broker_a_form_wakes_the_worker(on_sqlite):
    """There is no schedule, so nothing else can have."""
    with on_sqlite.running(["-m", "tests.production.bad_beat", "never"]) as server:
        server.until(lambda: on_sqlite.count("archive") == 3)
        with on_sqlite.gunicorn() as site:
            revise_the_signed_off_day(on_sqlite, site)
        assert on_sqlite.count("archive") == 3
        server.process.send_signal(signal.SIGUSR1)
        server.until(lambda: on_sqlite.count("archive") == 5)


def heard(casino, part):
    return next((at for (at,) in casino.sql(f"SELECT at FROM heartbeat WHERE part = '{part}'")), None)


def test_a_beat_or_a_worker_that_is_killed_shows_and_a_long_task_does_not(on_postgres, broker):
    casino = on_postgres
    with casino.gunicorn(**QUICK) as server:

        def health_shows(state, silent=None):
            def shown():
                answer = server.ask("/healthz")
                assert answer.status == 200
                return answer.json()["schedule"].items() >= {"state": state, "silent": silent}.items()

            server.until(shown)

        with casino.worker(broker, "--concurrency=1", **QUICK), casino.beat(broker, **QUICK) as beat:
            health_shows("ok")
            beat.kill()
            health_shows("late", "beat")
        with casino.beat(broker, **QUICK) as beat:
            health_shows("late", "worker")
            # Held, so that the long task is the first that the worker takes.
            beat.process.send_signal(signal.SIGSTOP)
            command, before = ["-c", AT_A_LONG_TASK], heard(casino, "worker")
            with casino.running(command, CELERY_BROKER_URL=broker.url, **QUICK) as worker:
                began = worker.until(lambda: heard(casino, "worker") != before and heard(casino, "worker"))
                beat.process.send_signal(signal.SIGCONT)
                worker.until(lambda: heard(casino, "worker") > began + timedelta(seconds=7))
                worker.until(broker.waiting)
                health_shows("ok")
        assert all(line["level"] != "ERROR" for line in beat.lines)


def test_without_a_broker_a_beat_that_dies_or_hangs_is_started_again(not_set_up):
    with not_set_up.running(["-m", "tests.production.bad_beat"], **QUICK) as server:
        server.until(lambda: "is stuck" in server.log and server.log.count("It starts again") >= 2)
        assert "ZeroDivisionError" in server.log
        before = heard(not_set_up, "beat")
        server.until(lambda: heard(not_set_up, "beat") != before)


def test_without_a_broker_a_worker_that_can_no_longer_be_woken_is_started_again(not_set_up):
    with not_set_up.running(["-m", "tests.production.bad_beat", "never", "deaf"]) as server:
        server.until(lambda: heard(not_set_up, "beat"))
        server.process.send_signal(signal.SIGUSR1)
        server.until(lambda: "It starts again" in server.log)
        assert "ZeroDivisionError" in server.log


def test_background_work_that_cannot_be_started_is_tried_again(monkeypatch, caplog):
    start, tries = subprocess.Popen, []

    def short_of_memory_at_first(_, **options):
        tries.append(options)
        if len(tries) == 1:
            raise OSError(errno.ENOMEM, "Cannot allocate memory")
        return start(["cat"], **options)

    monkeypatch.setattr(subprocess, "Popen", short_of_memory_at_first)
    monkeypatch.setattr(background, "RESTART_AFTER_S", 0)
    with background.running():
        until(lambda: len(tries) == 2)
    assert "Cannot allocate memory" in caplog.text


def test_a_beat_that_hangs_under_systemd_or_compose_ends_so_that_they_start_another(on_sqlite):
    command = ["-c", AT_A_DEAF_BROKER, *unit("beat")["ExecStart"][1:]]
    with on_sqlite.running(command, CELERY_BROKER_URL="memory://localhost/", **QUICK) as beat:
        until(lambda: beat.process.poll() is not None)
    assert beat.process.returncode == 1
    assert "in never_answers" in beat.log


@pytest.mark.both_databases
@pytest.mark.parametrize(
    ("minutes_up", "beat", "worker", "state", "silent"),
    [
        (60, 1, 1, "ok", None),
        (60, 4, 4, "late", "beat"),
        (60, 0, 4, "late", "worker"),
        (60, None, None, "late", "beat"),
        (60, -600, -600, "late", "beat"),
        (1, 600, 600, "pending", None),
        (1, None, None, "pending", None),
    ],
)
def test_three_minutes_of_silence_show_everywhere_but_not_just_after_a_start(
    house, client, settings, monkeypatch, minutes_up, beat, worker, state, silent
):
    settings.SILENCE_SECONDS = 180
    monkeypatch.setattr(heartbeats, "_started", time.monotonic() - 3600)
    assert client.get("/healthz").json()["schedule"]["state"] == "pending", "however long it took to start"
    monkeypatch.setattr(heartbeats, "_started", time.monotonic() - 60 * minutes_up)
    for part, minutes_ago in {"beat": beat, "worker": worker}.items():
        if minutes_ago is not None:
            Heartbeat.objects.create(part=part, at=timezone.now() - timedelta(minutes=minutes_ago))
    signed_in(client, house, "701")
    for path in ("/healthz", "/api/v1/nightly/"):
        told = client.get(path).json()["schedule"]
        assert (told["state"], told["silent"]) == (state, silent)
    home = client.get("/overview/").text
    assert ("Background work has stopped" in home) == (state == "late")
    assert ("Celery beat" in home) == (silent == "beat")
