"""Works a break list in few words. The early shift runs from 12:00 to 22:00, so slot 3 begins at 13:00."""

from datetime import date

from casino.house.roles import Role
from casino.records import journal
from casino.records.operations import OperationContext
from tables.breaks import operations
from tables.breaks.queries import proposals, schedules
from tables.breaks.queries.proposals import PlanOptions
from tables.breaks.queries.schedules import load_schedule
from tables.floor.queries.people import dealer_at
from tables.staffing.models import Skill
from tests.house import FOUNDED

TABLES = ("AR1", "BJ1", "AR2")


class Shift:
    def __init__(self, pit, *, dealers=5):
        """With no rota, all are taken to be in: dealers from 301, three inspectors and a chipper."""
        self.pit = pit
        for number in range(304, 301 + dealers):
            pit.house.add_person(str(number), Role.DEALER)
        self.dealers = [str(number) for number in range(301, 301 + dealers)]

    def at(self, hour, minute=0):
        self.pit.at(14, hour, minute)
        operations.follow_break_list(self.pit.now)

    def open_tables(self, *names):
        self.pit.at(14, 11, 40)
        self.pit.start_day(date(2026, 3, 14))
        for name in names or TABLES:
            self.pit.open(name)
        self.pit.at(14, 12)

    def grade(self, number, game, grade=1, last_dealt=None):
        with journal.writing("grade", by=None, now=FOUNDED):
            journal.add(Skill(staff=self.pit.person(number), game=game, grade=grade, last_dealt=last_dealt))

    @property
    def night(self):
        return load_schedule(schedules.find_span(self.pit.now), self.pit.now)

    @property
    def rows(self):
        return self.night.rows

    def holder(self, post, slot):
        (number,) = [number for number, row in self.rows.items() if row[slot] == post]
        return number

    def bare(self, first=0, stop=30, tables=TABLES):
        """The tables and slots that do not have exactly one dealer."""
        rows = self.rows.values()
        return [(t, s) for t in tables for s in range(first, stop) if [r[s] for r in rows].count(t) != 1]

    def longest_run(self):
        runs = "/".join(
            "".join("/" if c in ("break", "off") else "x" for c in self.rows[n]) for n in self.dealers
        )
        return max(map(len, runs.split("/")))

    def propose(self, **wish):
        return proposals.propose(self.night, PlanOptions(**wish))

    def plan(self, by="101", basis="", **wish):
        return operations.apply_plan(self.pit.act(by), wish=PlanOptions(**wish), basis=basis)

    def put(self, number, slot, post, by="101", **options):
        return operations.set_cell(
            self.pit.act(by), staff=self.pit.person(number), slot=slot, post=post, **options
        )

    def lock(self, number, slot, locked=True, by="101", **options):
        staff = self.pit.person(number)
        return operations.lock_cell(self.pit.act(by), staff=staff, slot=slot, locked=locked, **options)

    def undo(self, by="101"):
        return operations.undo(self.pit.act(by))

    def hours(self, table, **options):
        return operations.plan_table(self.pit.act(), table=self.pit.table(table), **options)

    def rules(self, **settings):
        return operations.change_break_rules(
            OperationContext(self.pit.person("701"), now=self.pit.now), **settings
        )

    def dealer_at(self, table, hour, minute):
        dealer = dealer_at(self.pit.table(table), self.pit.now.replace(hour=hour, minute=minute, second=30))
        return dealer and dealer.number
