"""The practice casino's set-up: its chips, its pits and tables, and the people who work them."""

from collections import Counter
from dataclasses import dataclass
from datetime import datetime, time
from decimal import Decimal
from itertools import cycle, islice

from casino.house.models import Currency, Staff
from casino.house.roles import Role
from casino.records.operations import OperationContext
from office.accounts import practice
from office.setup.operations import chips, floor, games, house, staff
from tables.floor.models import Game, Pit, Table

NAME = "Meridian Practice Casino"
EARLY, LATE = time(12), time(22)
PLAQUE = 1000
TWO_PITS_FROM = 6
TABLES_PER_INSPECTOR = 2

Chips = dict[Decimal, int]

_COLOURS = {
    "1": "#f4f1ea",
    "2.50": "#ec8fb5",
    "5": "#c62828",
    "25": "#2e7d32",
    "100": "#212121",
    "500": "#6a3fa0",
}
_NOTES = {"USD": (1, 5, 10, 20, 50, 100), "EUR": (5, 10, 20, 50, 100, 200)}
_GIVEN = "Amara Bruno Carmen Dmitri Elena Farid Greta Hugo Ines Jonas Keiko Luca Mira Nikos Olga Pedro Rosa"
_FAMILY = "Okafor Silva Novak Haddad Lindqvist Moreau Tanaka Petrov Castillo Byrne Rossi Naidoo Kowalski"


@dataclass(frozen=True)
class TableSetup:
    prefix: str
    game: str
    currency: str
    limits: tuple[int, int]
    usual_buy_in: int
    par: dict[str, int]
    packs: int = 0
    rules: str = ""


_WHEEL = {"1": 200, "5": 300, "25": 200, "100": 100, "500": 20}
_SHOE = {"2.50": 80, "5": 200, "25": 160, "100": 60}
_SALON = {"5": 200, "25": 200, "100": 120, "500": 40}
_TABLES = (
    TableSetup("AR", Game.ROULETTE, "USD", (1, 100), 400, _WHEEL),
    TableSetup("BJ", Game.BLACKJACK, "EUR", (5, 200), 200, _SHOE, packs=6),
    TableSetup("PB", Game.OTHER, "USD", (25, 2000), 700, _SALON, packs=6),
    TableSetup("BJ", Game.BLACKJACK, "USD", (10, 500), 300, _SHOE, packs=6),
    TableSetup("AR", Game.ROULETTE, "EUR", (1, 50), 300, _WHEEL),
    TableSetup("AR", Game.ROULETTE, "USD", (5, 200), 600, _WHEEL),
    TableSetup("BJ", Game.BLACKJACK, "USD", (5, 200), 200, _SHOE, packs=6, rules="super-sevens"),
    TableSetup("AR", Game.ROULETTE, "EUR", (5, 100), 400, _WHEEL),
    TableSetup("CS", Game.CARIBBEAN_STUD, "USD", (5, 100), 300, _SALON, packs=1, rules="caribbean-stud"),
    TableSetup("RP", Game.RUSSIAN_POKER, "USD", (10, 100), 400, _SALON, packs=1, rules="russian-poker"),
    TableSetup("PN", Game.PONTOON, "EUR", (5, 200), 200, _SHOE, packs=6, rules="pontoon"),
)


@dataclass(frozen=True)
class Crew:
    dealer: Staff
    inspector: Staff
    boss: Staff


@dataclass(frozen=True)
class Station:
    """A table, with those who work it on the early and on the late shift."""

    table: Table
    par: Chips
    usual_buy_in: int
    early: Crew
    late: Crew


@dataclass(frozen=True)
class Casino:
    manager: Staff
    duty_manager: Staff
    surveillance: Staff
    compliance: Staff
    cashiers: list[Staff]
    counters: list[Staff]
    bosses: dict[Pit, list[Staff]]
    stations: list[Station]


class _Hirer:
    def __init__(self, ctx: OperationContext) -> None:
        self.ctx = ctx
        self.names = zip(cycle(_GIVEN.split()), cycle(_FAMILY.split()))

    def __call__(self, role: Role, first_number: int, how_many: int = 1) -> list[Staff]:
        return [self._one(role, first_number + n) for n in range(how_many)]

    def _one(self, role: Role, number: int) -> Staff:
        person = staff.add_staff(self.ctx, number=str(number), name=" ".join(next(self.names)), roles=[role])
        practice.enrol(self.ctx, person)
        return person


def build(*, tables: int, zone: str, now: datetime) -> Casino:
    manager = house.found_house(
        manager_number="701",
        manager_name="Marta Delacroix",
        credentials=practice.credentials(),
        now=now,
        practice=True,
        name=NAME,
        time_zone=zone,
        pin_length=len(practice.PIN),
    )
    ctx = OperationContext(manager, now=now)
    hire = _Hirer(ctx)
    house.change_house(ctx, licence_number="SPECIMEN-0000", tax_number="SPECIMEN-000-000")
    house.add_shift(ctx, name="Early", starts=EARLY)
    house.add_shift(ctx, name="Late", starts=LATE)
    pits = [floor.add_pit(ctx, name=name) for name in ("Main", "Salon")[: 1 + (tables >= TWO_PITS_FROM)]]
    bosses = {pit: hire(Role.PIT_BOSS, 101 + 2 * n, 2) for n, pit in enumerate(pits)}
    hire(Role.CHIPPER, 451)
    hire(Role.AUDITOR, 901)
    return Casino(
        manager=manager,
        duty_manager=hire(Role.DUTY_MANAGER, 601)[0],
        surveillance=hire(Role.SURVEILLANCE, 501)[0],
        cashiers=hire(Role.CASHIER, 401, 2),
        counters=hire(Role.COUNT_TEAM, 801, 2),
        bosses=bosses,
        stations=_stations(ctx, hire, tables, bosses),
        compliance=hire(Role.COMPLIANCE, 951)[0],
    )


def _currency(ctx: OperationContext, code: str) -> Currency:
    currency = chips.add_currency(ctx, code=code, decimals=2)
    values = [("chip", face, colour) for face, colour in _COLOURS.items()]
    values += [("plaque", str(PLAQUE), "#c9a227"), *(("note", str(face), "") for face in _NOTES[code])]
    for kind, face, colour in values:
        chips.add_denomination(ctx, currency=currency, kind=kind, value=Decimal(face), colour=colour)
    return currency


def _stations(
    ctx: OperationContext, hire: _Hirer, tables: int, bosses: dict[Pit, list[Staff]]
) -> list[Station]:
    currencies = {code: _currency(ctx, code) for code in _NOTES}
    # Three digits number the dealers of a small house; a large one needs four.
    scale = 1 if tables < 50 else 10
    dealers = hire(Role.DEALER, 300 * scale + 1, 2 * tables)
    inspectors = hire(Role.INSPECTOR, 200 * scale + 1, 2 * -(-tables // TABLES_PER_INSPECTOR))
    pits = list(bosses)
    house.change_house(ctx, reporting_currency=currencies["USD"])
    for name in filter(None, (layout.rules for layout in _TABLES[:tables])):
        games.confirm_pay_table(ctx, built_in=name)
    stations, numbered = [], Counter[str]()
    for n, layout in enumerate(islice(cycle(_TABLES), tables)):
        numbered[layout.prefix] += 1
        pit = pits[0 if n < (tables + 1) // 2 else -1]
        par = {Decimal(face): pieces for face, pieces in layout.par.items()}
        table = floor.add_table(
            ctx,
            name=f"{layout.prefix}{numbered[layout.prefix]}",
            pit=pit,
            game=layout.game,
            rules=layout.rules,
            currency=currencies[layout.currency],
            minimum=Decimal(layout.limits[0]),
            maximum=Decimal(layout.limits[1]),
            packs=layout.packs,
            par=par,
        )
        # The late shift, which a visitor finds on duty, has the lower staff numbers that one tap signs in.
        late, early = (
            Crew(
                dealers[2 * n + turn],
                inspectors[2 * (n // TABLES_PER_INSPECTOR) + turn],
                bosses[pit][1 - turn],
            )
            for turn in (0, 1)
        )
        stations.append(Station(table, par, layout.usual_buy_in, early, late))
    return stations
