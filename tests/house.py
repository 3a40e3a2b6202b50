"""The house of the worked day, built through the real operations."""

from dataclasses import dataclass, field
from datetime import UTC, datetime, time
from decimal import Decimal
from functools import cache

from casino.house.models import Currency, Float, House, Staff
from casino.house.roles import Role
from casino.records import journal
from casino.records.operations import OperationContext
from office.accounts import credentials, practice
from office.setup.operations import chips, floor, staff
from office.setup.operations import house as settings
from tables.floor.models import Pit, Table

PIN = "4826"
PASSWORD = "green baize at midnight"
FOUNDED = datetime(2026, 1, 5, 9, tzinfo=UTC)

STAFF = [
    ("101", "Amina Juma", Role.PIT_BOSS),
    ("102", "Baraka Mushi", Role.PIT_BOSS),
    ("201", "Clara Nyerere", Role.INSPECTOR),
    ("202", "Daudi Kimaro", Role.INSPECTOR),
    ("203", "Esther Mollel", Role.INSPECTOR),
    ("301", "Faraji Said", Role.DEALER),
    ("302", "Grace Mrema", Role.DEALER),
    ("303", "Hamisi Ally", Role.DEALER),
    ("351", "Imani Lyimo", Role.CHIPPER),
    ("401", "Joyce Massawe", Role.CASHIER),
    ("402", "Khalid Omari", Role.CASHIER),
    ("501", "Lucy Temba", Role.SURVEILLANCE),
    ("601", "Musa Shayo", Role.DUTY_MANAGER),
    ("801", "Omari Kweka", Role.COUNT_TEAM),
    ("802", "Pendo Minja", Role.COUNT_TEAM),
    ("901", "Rehema Urio", Role.AUDITOR),
]
WHITE, PINK, RED, GREEN, BLACK, PURPLE = "#f4f1ea", "#ec8fb5", "#c62828", "#2e7d32", "#212121", "#6a3fa0"
# Decimals, chips with their colours, the plaque, the notes.
CURRENCIES = {
    "USD": (
        2,
        {1: WHITE, "2.50": PINK, 5: RED, 25: GREEN, 100: BLACK, 500: PURPLE},
        1000,
        [1, 5, 10, 20, 50, 100],
    ),
    "TZS": (0, {1000: WHITE, 5000: RED, 25_000: GREEN, 100_000: BLACK}, 500_000, [1000, 2000, 5000, 10_000]),
}
PARS = {
    ("roulette", "USD"): {1: 200, 5: 300, 25: 200, 100: 100, 500: 20},
    ("blackjack", "USD"): {"2.50": 80, 5: 200, 25: 160, 100: 60},
    ("roulette", "TZS"): {1000: 300, 5000: 300, 25_000: 200, 100_000: 100},
}
LIMITS = {"USD": (1, 25), "TZS": (1000, 25_000)}


@cache
def shared_credentials():
    return credentials.hashed(password=PASSWORD, pin=PIN)


@dataclass
class BuiltHouse:
    """Rows by the names that people know them by. They are as they were when made: refresh before reading."""

    staff: dict[str, Staff]
    pit: Pit = None
    pits: dict[str, Pit] = field(default_factory=dict)
    tables: dict[str, Table] = field(default_factory=dict)
    floats: dict[str, Float] = field(default_factory=dict)
    currencies: dict[str, Currency] = field(default_factory=dict)

    @property
    def act(self):
        """The casino manager, at work on the set-up."""
        return OperationContext(self.staff["701"], now=FOUNDED)

    def add_person(self, number, *roles, name=None):
        person = staff.add_staff(self.act, number=number, name=name or f"Person {number}", roles=roles)
        practice.enrol(self.act, person, shared_credentials())
        self.staff[number] = Staff.objects.get(pk=person.pk)
        return self.staff[number]

    def add_pit(self, name):
        self.pits[name] = floor.add_pit(self.act, name=name)
        return self.pits[name]

    def add_table(self, name, game="roulette", currency="USD", *, pit=None, par=None, limits=None, **more):
        """A table with a float of its own, which takes the next number. `par` is by face value."""
        par = par or PARS.get((game, currency)) or PARS["roulette", currency]
        minimum, maximum = limits or LIMITS[currency]
        table = floor.add_table(
            self.act,
            name=name,
            pit=pit or self.pit,
            game=game,
            currency=self.currencies[currency],
            minimum=Decimal(minimum),
            maximum=Decimal(maximum),
            par={Decimal(face): pieces for face, pieces in par.items()},
            **more,
        )
        self.tables[name], self.floats[table.home_float.number] = table, table.home_float
        return table

    def add_currency(self, code, decimals, colours, plaque, notes):
        currency = self.currencies[code] = chips.add_currency(self.act, code=code, decimals=decimals)
        values = [("chip", face, colour) for face, colour in colours.items()]
        values += [("plaque", plaque, "#c9a227"), *(("note", face, "") for face in notes)]
        for kind, face, colour in values:
            chips.add_denomination(self.act, currency=currency, kind=kind, value=Decimal(face), colour=colour)
        return currency

    def change(self, **house_settings) -> House:
        return settings.change_house(self.act, **house_settings)


def _three_tables(house):
    for code, details in CURRENCIES.items():
        house.add_currency(code, *details)
    house.pit = house.add_pit("Main")
    house.add_table("AR1", tip_box=False)
    house.add_table("BJ1", "blackjack", limits=(5, 200))
    house.add_table("AR2", currency="TZS")


def build_house(furnish=_three_tables, **house_settings) -> BuiltHouse:
    """`house_settings` are fields of `House`, such as `signers="small"` or `rolling_float=True`."""
    manager = settings.found_house(
        manager_number="701",
        manager_name="Neema Mwakyusa",
        credentials=shared_credentials(),
        now=FOUNDED,
        **{"name": "Bahari Casino", "time_zone": "Africa/Dar_es_Salaam", **house_settings},
    )
    house = BuiltHouse({"701": Staff.objects.get(pk=manager.pk)})
    # One journal entry for all of it keeps the fixture quick.
    with journal.writing("set_up", by=manager, now=FOUNDED):
        settings.add_shift(house.act, name="Early", starts=time(12))
        settings.add_shift(house.act, name="Late", starts=time(22))
        for number, name, role in STAFF:
            house.add_person(number, role, name=name)
        furnish(house)
    return house
