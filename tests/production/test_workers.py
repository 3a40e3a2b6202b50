"""Celery on a real Redis."""

import signal

import pytest

from casino.scheduling import MOST_WAITING
from tests.commands.running import PITBOOK
from tests.house import PIN

pytestmark = pytest.mark.slow

ARCHIVED = "SELECT revision_id FROM archive ORDER BY revision_id"
# The worker as it is, but for stopping in its tracks once it has written a PDF's row and not yet committed.
STOPS_MID_REPORT = """
import os, signal, django
from casino.celery import app
django.setup()
from casino.records import journal

def add_and_stop(row, add=journal.add):
    add(row)
    if row._meta.db_table == "archive":
        os.write(1, b"Stopping\\n")
        os.kill(os.getpid(), signal.SIGSTOP)
    return row

journal.add = add_and_stop
app.send_task("pitbook.sweep")
app.worker_main(["worker", "--concurrency=1"])
"""
# An hour of the real schedule, with no worker.
HOUR_OF_BEAT = """
from casino.celery import EVERY_S, app
from casino.scheduling import Scheduler
scheduler = Scheduler(app)
for second in range(3600):
    for task, every in EVERY_S.items():
        if second % every == 0:
            scheduler.apply_entry(scheduler.schedule[task], scheduler.producer)
"""
HOLD = """
import signal
from casino.scheduling import alone
with alone("sweep") as mine:
    print(mine, flush=True)
    signal.pause()
"""
ASK = """
from casino.scheduling import alone
for name in ("sweep", "nightly"):
    with alone(name) as mine:
        print(mine)
"""


def revise_the_signed_off_day(casino, server):
    """Voids a click of that day, which makes new revisions of the day's report and of its shift's."""
    before = casino.count("revision")
    [(click,)] = casino.sql(
        "SELECT min(id) FROM record JOIN standing ON record_id = id "
        "WHERE form = 'click' AND status = 'in_effect'"
    )
    manager = {"staff": "601", "pin": PIN}
    voiding = server.api("voids/", {"record": click, "reason": "Twice", "signer": manager})
    assert voiding.status == 201, voiding.text
    record = voiding.json()
    for place in [place["place"] for place in record["places"] if place["due"]]:
        shown = [{"id": record["id"], "digest": record["digest"]}]
        signing = {"records": shown, "place": place, "signer": {"staff": "701", "pin": PIN}}
        signed = server.api("signatures/", signing)
        assert signed.status == 201, signed.text
    assert casino.count("revision") == before + 2


def assert_each_archived_once(casino, worker):
    revisions = casino.sql("SELECT id FROM revision ORDER BY id")
    worker.until(lambda: casino.sql(ARCHIVED) == revisions)
    assert casino.count("journal WHERE action = 'archive_report'") == len(revisions)
    assert {bytes(pdf)[:5] for (pdf,) in casino.sql("SELECT pdf FROM archive")} == {b"%PDF-"}
    casino.pitbook("verify")


def test_forms_work_while_the_broker_is_down_and_reports_catch_up(on_postgres, broker):
    casino = on_postgres
    with casino.gunicorn(CELERY_BROKER_URL=broker.url) as server:
        # With no beat there is no sweep, so these can only have come through the broker.
        revise_the_signed_off_day(casino, server)
        server.until(lambda: broker.waiting() == ["pitbook.archive_report"] * 2)
        with casino.worker(broker) as worker:
            worker.until(lambda: casino.sql(ARCHIVED) == [(4,), (5,)])

        with casino.worker(broker, "--beat") as worker:
            assert_each_archived_once(casino, worker)
            broker.stop()
            revise_the_signed_off_day(casino, server)
            server.until(lambda: "waits for the sweep" in server.log)
            worker.until(lambda: "The broker is not answering" in worker.log)
            broker.start()
            assert_each_archived_once(casino, worker)
    assert worker.lines


def test_gunicorn_has_each_edition_of_a_report_read_and_drawn_beside_it(casino):
    [(day,)] = casino.sql("SELECT max(date) FROM gaming_day")
    with casino.gunicorn(workers=2) as server:
        full, summary, *again = (
            server.api(f"days/{day}/report.pdf?summary={flag}") for flag in (0, 1, 0, 1, 0, 1)
        )
    assert [(each.status, each.text[:5]) for each in (full, summary)] == [(200, "%PDF-")] * 2
    assert len(summary.text) < len(full.text)
    assert [each.text for each in again] == [full.text, summary.text] * 2
    assert all(line["level"] == "INFO" for line in server.lines)


def test_a_form_does_not_wait_for_a_broker_that_has_gone_silent(on_sqlite, broker):
    broker.process.send_signal(signal.SIGSTOP)
    with on_sqlite.gunicorn(CELERY_BROKER_URL=broker.url) as server:
        revise_the_signed_off_day(on_sqlite, server)
        assert "waits for the sweep" not in server.log, (
            "The form was answered only once the broker was given up."
        )
        server.until(lambda: "waits for the sweep" in server.log)


def test_a_worker_killed_in_mid_report_leaves_exactly_one_pdf(casino, broker):
    with casino.running(["-c", STOPS_MID_REPORT], CELERY_BROKER_URL=broker.url) as doomed:
        doomed.until(lambda: "Stopping" in doomed.log)
        doomed.kill()
    assert (doomed.process.returncode, casino.sql(ARCHIVED), broker.waiting()) == (-signal.SIGKILL, [], [])
    with casino.worker(broker, "--beat") as worker:
        assert_each_archived_once(casino, worker)


def test_an_hour_without_a_worker_leaves_a_short_queue(on_sqlite, broker):
    on_sqlite.pitbook("manage", "shell", "-c", HOUR_OF_BEAT, CELERY_BROKER_URL=broker.url)
    assert len(broker.waiting()) == MOST_WAITING


def test_a_scheduled_task_runs_in_one_place_at_a_time(casino):
    shell = ["manage", "shell", "--no-imports", "-c"]
    with casino.running([*PITBOOK, *shell, HOLD]) as holder:
        holder.until(lambda: holder.log == "True\n")
        assert casino.pitbook(*shell, ASK).split() == ["False", "True"]
