"""Plays the practice casino as a house that keeps every book every day, and leaves nothing open long."""

from datetime import timedelta
from decimal import Decimal

from django.db import connection

from benchmarks.long_past import NOW, at_the_end
from benchmarks.repeated_week import Mark, Week, repeat_week
from casino.house.models import Currency, Day
from casino.house.queries import active_staff
from casino.records import journal, notices
from casino.records.models import Archive, Record, Revision
from casino.records.operations import OperationContext, Signer
from floats.tips.operations import share_tips
from office.analysis.models import MonthRevision
from office.analysis.operations import months
from office.analysis.queries.closes import closes
from office.demo import run
from office.demo.gaming_day import GamingDay, Scenario
from office.demo.scenarios import logs, staff, surveillance
from office.demo.simulation import Simulation, Steps
from office.luck.operations import weigh_logs
from office.reports.operations import archive
from office.setup.operations.floor import change_table
from surveillance.audit.models import Finding
from surveillance.audit.operations.logs import dismiss
from surveillance.wheels import operations as wheels
from surveillance.wheels.tasks import sweep_spins
from tables.breaks import operations as breaks
from tables.breaks.queries.proposals import PlanOptions
from tables.colours.operations.debts import redeem_colour
from tables.colours.queries import owed

# Finished days: the first, a week, and yesterday.
PLAYED = 9
SPINS_A_DAY, MOST_MONTHS = 300, 100
# `Routine` has wheels of its own, and an honest house has no pair.
LEFT_OUT = (logs.Wheels, surveillance.PlantedPair)


class Routine(Scenario):
    """What the practice casino does only on its last days, or never."""

    def set_up(self) -> None:
        sim = self.sim
        self.wheels = [
            wheels.add_wheel(sim.ctx(sim.casino.surveillance), name=f"W-{each.table}", table=each.table)
            for each in sim.casino.stations
            if each.table.has_wheel
        ]

    def during(self, day: GamingDay) -> Steps:
        if day.ago:
            yield day.at(22.12)
            breaks.apply_plan(self.sim.ctx(self.sim.casino.stations[0].late.boss), wish=PlanOptions())
            for hour in (24, 26.5):
                yield day.at(hour)
                breaks.follow_break_list(self.sim.now)

    def after_the_count(self, day: GamingDay) -> None:
        sim, manager, watcher = self.sim, self.sim.casino.manager, self.sim.casino.surveillance
        breaks.follow_break_list(sim.now)
        change_table(sim.ctx(manager), table=day.table_days[-1].table, maximum=Decimal(500 + day.ago))
        if day.ago == 1:
            return
        logs.upload_roulette_log(sim, day.date, day.zone, self.rng)
        undecided = list(Finding.objects.filter(decision=None))
        dismiss(sim.ctx(watcher), findings=undecided, reason="Mistyped", signer=Signer(watcher))
        for wheel in self.wheels[1:]:
            numbers = " ".join(map(str, self.rng.choices(range(37), k=SPINS_A_DAY)))
            wheels.list_spins(sim.ctx(watcher), wheel=wheel, numbers=numbers, source="Its display")
        for debt in owed():
            redeem_colour(
                sim.ctx(manager), debt=debt, pieces=debt.outstanding, way="found", reason="Swept up"
            )
        for alert in notices.open_notices().filter(is_exception=False):
            notices.acknowledge(sim.ctx(next(filter(alert.is_for, active_staff()))), notice=alert)


def play(*, weeks: int, tables: int, apart: int = 0, archives: bool = True) -> Week:
    """On an empty SQLite database, outside any transaction. `apart` is as for `repeat_week`."""
    marks: list[Mark] = []
    sims: list[Simulation] = []
    repeated: list[Week] = []

    def routine(sim: Simulation, seed: int) -> Scenario:
        sims.append(sim)
        return Routine(sim, seed)

    def before_a_day(_: str = "") -> None:
        weigh_logs()
        sweep_spins()
        if len(marks) in (1, PLAYED - 1):
            _share_tips(sims[0])
        if archives:
            _archive_reports()
        marks.append(Mark.now())
        if len(marks) == PLAYED:
            began = NOW.replace(hour=10, minute=50) - timedelta(days=PLAYED)
            repeated.append(repeat_week(marks[1], began=began, times=weeks - 1, apart=apart))
            if archives:
                _close_months(sims[0])

    with at_the_end() as patch:
        patch.setattr(run, "SCENARIOS", (*(s for s in run.SCENARIOS if s not in LEFT_OUT), routine))
        patch.setattr(logs, "DAYS_READ", PLAYED + 1)
        patch.setattr(surveillance, "DAYS_OF_KEYS", PLAYED + 1)
        patch.setattr(staff, "DAYS_KEPT", PLAYED)
        run.play.__wrapped__(days=PLAYED, tables=tables, now=NOW, progress=before_a_day)
        before_a_day()
    return repeated[0]


def _share_tips(sim: Simulation) -> None:
    """Before the week and at its end, so that each copy shares out what it takes in."""
    until, usd, casino = Day.objects.last().date, Currency.objects.get(code="USD"), sim.casino
    shares = share_tips(sim.ctx(casino.manager), currency=usd, until=until)
    sim.sign_in_order(shares, casino.manager, casino.duty_manager)


def _archive_reports() -> None:
    """The first day's report and its first shift's are drawn. The others are given the same files."""
    for revision in Revision.objects.filter(archive=None).order_by("pk"):
        alike = Archive.objects.filter(revision__shift__isnull=revision.shift_id is None)
        if (drawn := alike.order_by("pk").first()) is None:
            archive(revision.pk)
            continue
        with journal.writing("archive_report", by=None, now=NOW):
            journal.add(Archive(revision=revision, pdf=bytes(drawn.pdf), at=NOW))


def _close_months(sim: Simulation) -> None:
    """Likewise only the last one's report is drawn."""
    manager, last = sim.casino.manager, Record.objects.latest("pk").pk
    for month in Day.objects.filter(date__lt=NOW.replace(day=1)).dates("date", "month", "DESC"):
        months.close_month(
            OperationContext(manager, now=sim.now), month=f"{month:%Y-%m}", signer=Signer(manager)
        )
    latest, *others = closes().order_by("-month")
    months.archive_month(latest)
    copy = MonthRevision.objects.get()
    for close in others:
        copy.pk, copy.month = None, close.month
        with journal.writing("archive_month", by=None, now=NOW):
            journal.add(copy)
    # So that the next forms have the same ids, however many months there were.
    connection.cursor().execute(
        "UPDATE sqlite_sequence SET seq = %s WHERE name = 'record'", [last + MOST_MONTHS]
    )
