"""Relief staff, everyone's grades, a rota, and the comings and goings of the last few days."""

from collections.abc import Generator
from datetime import date, datetime, time
from itertools import cycle
from typing import TYPE_CHECKING

from casino.house.models import Staff
from casino.house.queries import clock_day
from casino.house.roles import Role
from casino.records.operations import OperationContext
from casino.records.players import NewPlayer
from office.accounts import practice
from office.demo.building import TABLES_PER_INSPECTOR
from office.demo.subplots import Subplot
from office.demo.timetable import Story
from office.setup.operations.staff import add_staff
from tables.floor.models import Game
from tables.staffing.operations import duty, grades, rota
from tables.staffing.queries.rota import DAY

if TYPE_CHECKING:
    from office.demo.days import GamingDay

# The house began to keep its rota here this many days ago.
DAYS_KEPT = 2
DAYS_AHEAD = 40
_GIVEN = (
    "Aiko Bashir Celia Declan Esra Filip Gwen Hassan Imogen Joao Katya Lerato Mateo Noor Oskar Priya Sami"
)
_FAMILY = "Adeyemi Brandt Costa Dufresne Eriksen Farouk Gallo Horvat Iqbal Jansen Kimura Mendes Varga"


class Staffing(Subplot):
    def set_up(self) -> None:
        casino = self.hands.casino
        self.act = self.hands.act(casino.manager)
        self.names = zip(cycle(_GIVEN.split()), cycle(_FAMILY.split()))
        crews = {"E": [each.early for each in casino.stations], "L": [each.late for each in casino.stations]}
        # Those whose names are on the forms, and the relief who give them their breaks.
        self.regulars = {
            letter: list(dict.fromkeys(who for c in crew for who in (c.boss, c.inspector, c.dealer)))
            for letter, crew in crews.items()
        }
        self.relief = {letter: self._hire_relief() for letter in "LE"}
        self.regulars["L"] += Staff.objects.filter(number="451")
        self._grade()
        rota.set_letter(self.act, letter="E", name="Early", starts=time(11, 30), ends=time(22))
        rota.set_letter(self.act, letter="L", name="Late", starts=time(22), ends=time(5))
        self.today = clock_day(self.hands.end)
        first = max(clock_day(self.hands.now) + DAY, self.today - DAY * DAYS_KEPT)
        days = [first + DAY * n for n in range(DAYS_AHEAD)]
        cells = [
            rota.RotaCell(staff, day, self._letter(letter, staff, day))
            for letter in "EL"
            for staff in (*self.regulars[letter], *self.relief[letter])
            for day in days
        ]
        for start in range(0, len(cells), rota.MOST_CELLS):
            rota.write_rota(self.act, cells=cells[start : start + rota.MOST_CELLS])

    def _hire_relief(self) -> list[Staff]:
        """One for every three posts, and dealers to spare: each day one is off, and one may be sick."""
        tables = len(self.hands.casino.stations)
        watches = -(-tables // TABLES_PER_INSPECTOR) + 1
        wanted = [(Role.DEALER, -(-tables // 3) + 3), (Role.INSPECTOR, -(-watches // 3)), (Role.CHIPPER, 2)]
        return [self._hire(role) for role, count in wanted for _ in range(count)]

    def _hire(self, role: Role) -> Staff:
        numbers = {staff.number: staff for staff in Staff.objects.all()}
        number = max(int(number) for number, staff in numbers.items() if role in staff.roles)
        while str(number) in numbers:
            number += 1
        staff = add_staff(self.act, number=str(number), name=" ".join(next(self.names)), roles=[role])
        practice.enrol(self.act, staff)
        return staff

    def _grade(self) -> None:
        stations, luck = self.hands.casino.stations, self.luck
        games = list(dict.fromkeys(station.table.game for station in stations))
        given: dict[tuple[Staff, str], int] = {}
        for letter in "EL":
            for staff in (*self.regulars[letter], *self.relief[letter]):
                if staff.holds([Role.INSPECTOR, Role.DEALER]):
                    least = 3 if staff.holds([Role.INSPECTOR]) else 2
                    given |= {(staff, game): luck.randint(least, 5) for game in games}
        trainee = self.relief["L"][1]
        given |= {(trainee, game): int(game in (Game.ROULETTE, Game.BLACKJACK)) for game in games}
        grades.set_grades(self.act, grades=[grades.Grading(*cell, grade) for cell, grade in given.items()])
        grades.set_trainee(self.act, staff=trainee, trainee=True)
        for station in stations:
            if station.usual_buy_in >= 600:
                grades.set_table_grade(self.act, table=station.table, grade=2)
        long_ago = clock_day(self.hands.now) - DAY * 400
        grades.set_last_dealt(self.act, staff=self.relief["L"][2], game=games[-1], day=long_ago)
        cousin = NewPlayer("Rafael Quintero", "22764")
        grades.declare_connection(self.act, staff=stations[0].late.dealer, player=cousin, kind="relative")

    def _letter(self, shift: str, staff: Staff, day: date) -> str:
        if day <= self.today:
            return "X" if staff == self._off(shift, day) else shift
        if (day.toordinal() // 7 + staff.pk) % 17 == 0:
            return "H"
        return "X" if (day.toordinal() + 3 * staff.pk) % 7 == 0 else shift

    def _off(self, shift: str, day: date) -> Staff:
        dealers = [staff for staff in self.relief[shift][1:] if staff.holds([Role.DEALER])]
        return dealers[-1 - (self.today - day).days % len(dealers)]

    def during(self, day: "GamingDay") -> Story:
        if day.ago > DAYS_KEPT:
            return
        early = yield from self._arrive(day, "E", 11.5)
        late = yield from self._arrive(day, "L", 22)
        yield day.at(22.35)
        duty.send_several_home(self._boss("L"), staff=early)
        yield day.at(28.1)
        duty.send_several_home(self._boss("L"), staff=late)

    def _arrive(self, day: "GamingDay", shift: str, hour: float) -> Generator[datetime, None, list[Staff]]:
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
        yield day.at(hour + self.luck.uniform(0.02, 0.07))
        duty.report_for_duty(self._boss(shift), staff=latecomer)
        return coming

    def _boss(self, shift: str) -> OperationContext:
        return self.hands.act(self.regulars[shift][0])
