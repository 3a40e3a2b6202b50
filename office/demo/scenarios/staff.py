"""The practice casino's relief staff, rota, licences and break list."""

from collections.abc import Generator
from datetime import date, datetime, time
from itertools import cycle
from math import ceil

from casino.house.models import Staff
from casino.house.queries import active_staff, clock_day
from casino.house.roles import Role
from casino.planner import BREAK, Job
from casino.records.operations import OperationContext, Signer
from casino.records.players import NewPlayer
from office.accounts import practice
from office.demo.gaming_day import GamingDay, Scenario
from office.demo.house import TABLES_PER_INSPECTOR
from office.demo.simulation import Steps
from office.setup.operations.staff import add_staff
from tables.breaks import operations
from tables.breaks.queries import schedules
from tables.breaks.queries.proposals import PlanOptions
from tables.breaks.queries.schedules import Schedule, load_schedule
from tables.floor.models import Game, Phase
from tables.licences.operations import record_licence, warn_of_licences
from tables.staffing.operations import duty, grades, rota
from tables.staffing.operations.duty import send_home
from tables.staffing.queries.rota import DAY

# The house began to keep its rota here this many days ago.
DAYS_KEPT = 2
DAYS_AHEAD = 40
# The days that the next licence to lapse has left.
SOON = 24
_GIVEN = (
    "Aiko Bashir Celia Declan Esra Filip Gwen Hassan Imogen Joao Katya Lerato Mateo Noor Oskar Priya Sami"
)
_FAMILY = "Adeyemi Brandt Costa Dufresne Eriksen Farouk Gallo Horvat Iqbal Jansen Kimura Mendes Varga"


class Staffing(Scenario):
    """Relief staff, everyone's grades, a rota, and the last few days' arrivals and absences."""

    def set_up(self) -> None:
        casino = self.sim.casino
        self.ctx = self.sim.ctx(casino.manager)
        self.names = zip(cycle(_GIVEN.split()), cycle(_FAMILY.split()))
        crews = {"E": [each.early for each in casino.stations], "L": [each.late for each in casino.stations]}
        # Those whose names are on the forms, and the relief who give them their breaks.
        self.regulars = {
            letter: list(dict.fromkeys(who for c in crew for who in (c.boss, c.inspector, c.dealer)))
            for letter, crew in crews.items()
        }
        self.relief = self.sim.relief = {letter: self._hire_relief() for letter in "LE"}
        self.regulars["L"] += Staff.objects.filter(number="451")
        self._grade()
        rota.set_letter(self.ctx, letter="E", name="Early", starts=time(11, 30), ends=time(22))
        rota.set_letter(self.ctx, letter="L", name="Late", starts=time(22), ends=time(5))
        self.today = clock_day(self.sim.end)
        first = max(clock_day(self.sim.now) + DAY, self.today - DAY * DAYS_KEPT)
        days = [first + DAY * n for n in range(DAYS_AHEAD)]
        cells = [
            rota.RotaCell(staff, day, self._letter(letter, staff, day))
            for letter in "EL"
            for staff in (*self.regulars[letter], *self.relief[letter])
            for day in days
        ]
        for start in range(0, len(cells), rota.MOST_CELLS):
            rota.write_rota(self.ctx, cells=cells[start : start + rota.MOST_CELLS])

    def _hire_relief(self) -> list[Staff]:
        """One for every three posts, and dealers to spare: each day one is off, and one may be sick."""
        tables = len(self.sim.casino.stations)
        watches = -(-tables // TABLES_PER_INSPECTOR) + 1
        wanted = [(Role.DEALER, -(-tables // 3) + 3), (Role.INSPECTOR, -(-watches // 3)), (Role.CHIPPER, 2)]
        return [self._hire(role) for role, count in wanted for _ in range(count)]

    def _hire(self, role: Role) -> Staff:
        numbers = {staff.number: staff for staff in Staff.objects.all()}
        number = max(int(number) for number, staff in numbers.items() if role in staff.roles)
        while str(number) in numbers:
            number += 1
        staff = add_staff(self.ctx, number=str(number), name=" ".join(next(self.names)), roles=[role])
        practice.enrol(self.ctx, staff)
        return staff

    def _grade(self) -> None:
        stations, rng = self.sim.casino.stations, self.rng
        games = list(dict.fromkeys(station.table.game for station in stations))
        given: dict[tuple[Staff, str], int] = {}
        for letter in "EL":
            for staff in (*self.regulars[letter], *self.relief[letter]):
                if staff.holds([Role.INSPECTOR, Role.DEALER]):
                    least = 3 if staff.holds([Role.INSPECTOR]) else 2
                    given |= {(staff, game): rng.randint(least, 5) for game in games}
        trainee = self.relief["L"][1]
        given |= {(trainee, game): int(game in (Game.ROULETTE, Game.BLACKJACK)) for game in games}
        grades.set_grades(self.ctx, grades=[grades.Grading(*cell, grade) for cell, grade in given.items()])
        grades.set_trainee(self.ctx, staff=trainee, trainee=True)
        for station in stations:
            if station.usual_buy_in >= 600:
                grades.set_table_grade(self.ctx, table=station.table, grade=2)
        long_ago = clock_day(self.sim.now) - DAY * 400
        grades.set_last_dealt(self.ctx, staff=self.relief["L"][2], game=games[-1], day=long_ago)
        cousin = NewPlayer("Rafael Quintero", "22764")
        grades.declare_connection(self.ctx, staff=stations[0].late.dealer, player=cousin, kind="relative")

    def _letter(self, shift: str, staff: Staff, day: date) -> str:
        if day <= self.today:
            return "X" if staff == self._off(shift, day) else shift
        if (day.toordinal() // 7 + staff.pk) % 17 == 0:
            return "H"
        return "X" if (day.toordinal() + 3 * staff.pk) % 7 == 0 else shift

    def _off(self, shift: str, day: date) -> Staff:
        dealers = [staff for staff in self.relief[shift][1:] if staff.holds([Role.DEALER])]
        return dealers[-1 - (self.today - day).days % len(dealers)]

    def during(self, day: GamingDay) -> Steps:
        if day.ago > DAYS_KEPT:
            return
        early = yield from self._arrive(day, "E", 11.5)
        late = yield from self._arrive(day, "L", 22)
        yield day.at(22.35)
        duty.send_several_home(self._boss("L"), staff=early)
        yield day.at(28.1)
        duty.send_several_home(self._boss("L"), staff=late)

    def _arrive(self, day: GamingDay, shift: str, hour: float) -> Generator[datetime, None, list[Staff]]:
        coming = [*self.regulars[shift], *self.relief[shift]]
        coming.remove(self._off(shift, day.date))
        spare = self.relief[shift][0]
        yield day.at(hour - 0.3)
        if shift == "L" and day.ago < 2:
            coming.remove(spare)
            duty.note_absent(self._boss(shift), staff=spare, sick=not day.ago, day=day.date)
        yield day.at(hour - 0.15)
        latecomer = self.relief[shift][-1]
        duty.report_several(self._boss(shift), staff=[staff for staff in coming if staff != latecomer])
        yield day.at(hour + self.rng.uniform(0.02, 0.07))
        duty.report_for_duty(self._boss(shift), staff=latecomer)
        return coming

    def _boss(self, shift: str) -> OperationContext:
        return self.sim.ctx(self.regulars[shift][0])


class Licences(Scenario):
    """Everyone has one, for three years. A dealer's is about to lapse, and the managers have been warned."""

    def set_up(self) -> None:
        sim, officer, today = self.sim, self.sim.casino.compliance, clock_day(self.sim.end)
        term, soonest = 3 * 365, sim.casino.stations[-1].late.dealer
        for staff in active_staff():
            by = sim.casino.manager if staff == officer else officer
            expires = today + DAY * (SOON if staff == soonest else self.rng.randint(120, term - 120))
            record_licence(
                sim.ctx(by),
                staff=staff,
                number=f"SPECIMEN-{staff.number}",
                issued=expires - DAY * term,
                expires=expires,
                signer=Signer(by),
            )

    def tonight(self, day: GamingDay) -> None:
        warn_of_licences(self.sim.now)


class Rotations(Scenario):
    """Tonight's break list: proposed as the late shift begins, and mended as tables open and close."""

    def during(self, day: GamingDay) -> Steps:
        if day.ago:
            return
        yield day.at(22.12)
        operations.apply_plan(self._boss(), wish=PlanOptions())
        span = schedules.find_span(self.sim.now)
        for slot in range(1, span.slots):
            yield span.start(slot)
            operations.follow_break_list(self.sim.now)

    def tonight(self, day: GamingDay) -> None:
        # So that the slot that a visitor finds in progress is the one that was mended.
        self.sim.now = self.sim.end
        schedule = self._schedule()
        for station in schedule.stations.values():
            if station.table.phase == Phase.CLOSED:
                operations.plan_table(self._boss(), table=station.table, opens=schedule.now + 1)
        self._let_spare_dealers_go(schedule)
        operations.apply_plan(self._boss(), wish=PlanOptions(afresh=True))
        self._promise_a_break(self._schedule())

    def _let_spare_dealers_go(self, schedule: Schedule) -> None:
        """Four to every three tables are kept, and one more, so that a visitor can send someone home sick."""
        tables = sum(each.table.phase != Phase.CLOSING for each in schedule.stations.values())
        dealers = [
            h
            for h in schedule.employees.values()
            if Job.DEALER in h.person.jobs and schedule.now in h.person.on
        ]
        spare = max(len(dealers) - ceil(4 * tables / 3) - 1, 0)
        free = [each for each in reversed(dealers) if (each.staff.number, schedule.now) not in schedule.held]
        for each in free[:spare]:
            send_home(self._boss(), staff=each.staff, reason="A quiet night")

    def _promise_a_break(self, schedule: Schedule) -> None:
        slot = schedule.now + 3
        resting = [each.staff for n, each in schedule.employees.items() if schedule.post(n, slot) == BREAK]
        for staff in resting[:1]:
            operations.lock_cell(self._boss(), staff=staff, slot=slot, locked=True)

    def _schedule(self) -> Schedule:
        return load_schedule(schedules.find_span(self.sim.now), self.sim.now)

    def _boss(self) -> OperationContext:
        return self.sim.ctx(self.sim.casino.stations[0].late.boss)
