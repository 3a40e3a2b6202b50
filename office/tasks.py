"""Celery looks for an app's tasks here. Each procedure keeps its own, and the nightly task runs several."""

from django.utils import timezone

import office.mail.tasks
import office.recovery.tasks
import office.reports.tasks
import office.safeguards.tasks
from casino.celery import app
from casino.house.models import House
from casino.house.queries import clock_day
from floats.results.operations import keep_earlier_results
from office.analysis.tasks import archive_months
from office.inspection.tasks import end_visits
from office.luck.tasks import check_luck
from office.safeguards.operations import run_once_a_day, verify_and_back_up
from surveillance.pairs.tasks import check_pairs
from surveillance.wheels.tasks import check_wheels
from tables.licences.tasks import check_licences
from tables.logbook.operations import give_earlier_messages_their_standing
from tables.players.tasks import hold_exclusions, start_thresholds


@app.task(name="pitbook.finish_upgrade")
def finish_upgrade() -> None:
    """Writes what an earlier release did not, which a migration cannot."""
    keep_earlier_results()
    give_earlier_messages_their_standing()


NIGHTLY = (
    start_thresholds,
    hold_exclusions,
    finish_upgrade,
    check_wheels,
    check_luck,
    check_pairs,
    check_licences,
    end_visits,
    archive_months,
)


@app.task(name="pitbook.nightly")
def nightly() -> None:
    """Once a gaming day, soon after the cut-over. A server that was off then catches up."""
    if House.find() is None:
        return
    today = clock_day(timezone.now())
    verify_and_back_up(today)
    for task in NIGHTLY:
        run_once_a_day(task.name, task, today)
