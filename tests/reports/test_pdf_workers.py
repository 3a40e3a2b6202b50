"""The processes that draw PDFs."""

import os
import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from threading import Event

import pytest

from casino.records.record_types import RECORD_TYPES
from casino.web import pdf_workers
from casino.web.pdf_workers import REPORTS, SUMMARIES, NotDrawn, Waiters, Worker
from office.reports.exports import printouts
from office.reports.exports.files import export
from office.reports.queries.days import NoSuchReport
from tests.commands.running import PATIENCE_S, cold_start, environment
from tests.reports.reading import words

AT_A_JOB_THAT_NEVER_ENDS = """
from casino.web.pdf_workers import REPORTS
REPORTS.run(exec, "import os, signal; os.write(2, b'begun\\\\n'); signal.pause()")
"""


@pytest.fixture
def worker():
    made = Worker(niceness=19, limit_s=PATIENCE_S)
    yield made
    made.stop()


def test_one_process_of_low_priority_does_job_after_job(worker):
    assert worker.run(os.getpid) == worker.run(os.getpid) != os.getpid()
    assert worker.run(os.nice, 0) == 19
    assert worker.run(os.getsid, 0) == os.getsid(0), "Linux weighs niceness only within a session"


def test_a_process_that_dies_is_replaced_and_a_job_that_kills_two_is_refused(worker):
    first = worker.run(os.getpid)
    os.kill(first, signal.SIGKILL)
    assert worker.run(os.getpid) != first
    with pytest.raises(NotDrawn, match="could not be drawn"):
        worker.run(os._exit, 1)
    assert worker.run(abs, -2) == 2


def test_a_process_that_hangs_is_stopped_and_the_next_job_gets_its_own_answer(worker):
    stuck, worker.limit_s = worker.run(os.getpid), 0.01
    with pytest.raises(NotDrawn, match="not drawn within"):
        worker.run(signal.pause)
    with pytest.raises(ProcessLookupError):
        os.kill(stuck, 0)
    worker.limit_s = PATIENCE_S
    assert worker.run(abs, -2) == 2


def test_a_process_in_mid_job_does_not_outlive_a_server_that_is_killed():
    server = cold_start(["-c", AT_A_JOB_THAT_NEVER_ENDS], env=environment(), stderr=subprocess.PIPE)
    assert server.stderr.readline() == b"begun\n"
    server.kill()
    # They share standard error, which ends only when both have.
    assert server.communicate(timeout=PATIENCE_S)[1] == b""


def test_a_slip_waits_for_no_report(house):
    taken, done = Event(), Event()

    def draw_for_ever():
        with REPORTS.turn(), SUMMARIES.turn():
            taken.set()
            done.wait(PATIENCE_S)

    with ThreadPoolExecutor(1) as pool:
        reports = pool.submit(draw_for_ever)
        taken.wait(PATIENCE_S)
        slip = printouts.print_blank(RECORD_TYPES["fill"]).pdf()
        assert reports.running()
        done.set()
    assert "Paper number" in words(slip)


@pytest.mark.parametrize(("can_add_threads", "most"), [(False, 4), (True, 32)])
def test_those_who_wait_for_reports_never_take_all_of_a_servers_threads(can_add_threads, most):
    waiters, added = Waiters(), []
    waiters.replace = added.append if can_add_threads else None
    with ExitStack() as stack:
        for _ in range(most):
            stack.enter_context(waiters.one_more())
        with pytest.raises(NotDrawn, match=f"{most} reports are waiting"):
            stack.enter_context(waiters.one_more())
    assert waiters.count == 0
    assert added == ([*range(1, most + 1), *range(most - 1, -1, -1)] if can_add_threads else [])


@pytest.mark.both_databases
@pytest.mark.slow
def test_the_server_itself_reads_nothing_of_a_report(transactional_db, pit, django_assert_max_num_queries):
    pit.open("AR1")
    pit.fill("AR1", {100: 37})
    day = pit.day()
    # Whether it has a revision, and the journal's head.
    with django_assert_max_num_queries(3):
        assert "3,700.00" in words(export(day))
    with pytest.raises(NoSuchReport, match="no revision 7"):
        export(day, summary=True, revision=7)
    assert pdf_workers.waiters.count == 0
