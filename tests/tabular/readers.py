"""The five readers behind their preview routes, each with a clean table and what that table means.

A tally of spins is a sixth, since it is the form of a spin list that has amounts.
"""

import base64
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from uuid import uuid4

from django.core.files.uploadedfile import SimpleUploadedFile

from surveillance.wheels.models import RouletteWheel
from tests.tabular.files import ABOVE, LEFT, saved

IVAN = "Иван Петров"
SPELLINGS = [
    *("{:%Y-%m-%d}", "{:%d/%m/%Y}", "{0.month}/{0.day}/{0:%y}", "{:%d.%m.%Y}", "{:%d-%b-%y}", "{:%Y/%m/%d}"),
    *("{:%B %d, %Y}", "{:%a %d %b %Y}", "{:%A, %B %d, %Y}", "{:%dth %B %Y}", "{:%Y-%m-%d} 00:00:00", "{1}"),
]


def spelt(day, spelling):
    return spelling.format(day, (day - date(1899, 12, 30)).days)


@dataclass
class Reading:
    ready: bool
    # The account of the file. A file that no choice could mend has none.
    file: dict
    # Its refusals and questions.
    said: str
    rows: list

    def left_out(self, reason=""):
        groups = (each for each in self.file["left_out"] if reason in each["reason"])
        return [row["place"] for each in groups for row in each["rows"]]

    @property
    def accounted(self):
        return self.file["used"] + self.file["refused"] + sum(each["count"] for each in self.file["left_out"])


@dataclass
class Reader:
    name: str
    route: str
    by: str
    # By heading, the name that each column is read as. The last is not read.
    columns: dict
    rows: list
    # The heading of a column that may hold any words, and of one that no row can do without.
    words: str
    needed: str
    amounts: tuple = ()
    # The headings of the columns that name a real table, bet or number.
    real: tuple = ()
    given: dict = field(default_factory=dict)

    def __str__(self):
        return self.name

    def table(self):
        return [list(self.columns), *([*row, "Seen"] for row in self.rows)]

    def at(self, heading):
        return list(self.columns).index(heading)

    def cell(self, heading, row):
        return f"Cell {'ABCDEFGHIJ'[self.at(heading)]}{row}"

    def sum_of(self, rows):
        """A row that has the sums of the amounts, and nothing else."""
        return [sum(r[self.at(h)] for r in rows) if h in self.amounts else None for h in self.columns]

    def meaning(self, rows=None):
        """What rows of the clean table's shape say, by the names of their columns."""
        named = (zip(self.columns.values(), row, strict=False) for row in rows or self.rows)
        return [{name: _plain(cell) for name, cell in row if name} for row in named]

    def send(self, api, content, route="", **choices):
        data = {**self.given, **choices, "file": SimpleUploadedFile("file", content)}
        if self.route.startswith("spin"):
            data.setdefault("wheel", RouletteWheel.objects.get(name="W-1").pk)
        if self.name == "staff":
            return api.send(self.by, route or self.route, data | {"file": base64.b64encode(content).decode()})
        headers = {"Idempotency-Key": uuid4().hex}
        return api.client(self.by).post(f"/api/v1/{route or self.route}/", data, headers=headers)

    def preview(self, api, content, **choices):
        response = self.send(api, content, **choices)
        assert response.status_code in (200, 400, 413), response.content
        if response.status_code != 200:
            return Reading(False, {}, str(response.json()), [])
        file, names = response.json()["file"], list(filter(None, self.columns.values()))
        rows = [{name: _plain(row.get(name)) for name in names} for row in file["rows"]]
        said = " ".join([*file["problems"], *file["questions"].values()])
        return Reading(response.json()["ready"], file, said, rows)

    def read(self, api, rows, kind="csv", others=(), saving=None, **choices):
        """Previews a sheet, and checks that each row which was reached, but the header, is accounted for."""
        found = self.preview(api, saved(kind, rows, *others, **saving or {}), **choices)
        if found.file and found.accounted:
            filled = [row for row in getattr(rows, "rows", rows) if set(row) - {None, ABOVE, LEFT}]
            assert found.accounted == len(filled) - bool(found.file["header_row"]), found
        return found


def _plain(cell):
    text = "" if cell is None else str(cell)
    return text.rstrip("0").rstrip(".") if "." in text else text


DAY = date(2026, 3, 14)
LOG = Reader(
    "log", "round-log-previews", "501",
    {"Date": "date", "Table": "table", "Round": "round", "Dealer": "dealer", "Bet": "bet", "Stake": "stake",
     "Result": "result", "Net": "net", "Remark": ""},
    [
        [DAY, "AR1", 1, "Zoë Müller", "red", 10, 1, 10],
        [DAY, "AR1", 1, "Zoë Müller", "black", 25, 1, -25],
        [DAY, "AR1", 2, "Zoë Müller", "odd", Decimal("1250.5"), 8, Decimal("-1250.5")],
        [DAY, "AR1", 3, "Grace Mrema", "17", 100, 17, 3500],
    ],
    words="Dealer", needed="Stake", amounts=("Stake", "Net"), real=("Bet", "Result"),
)  # fmt: skip
SPINS = Reader(
    "spins", "spin-list-previews", "501",
    {"Table": "table", "Round": "round", "Result": "result", "Remark": ""},
    [["Café", 1, 17], ["Café", 2, 0], ["Café", 3, 32], ["Café", 4, 5]],
    words="Table", needed="Result",
)  # fmt: skip
TALLY = Reader(
    "tally", "spin-list-previews", "501", {"Number": "result", "Count": "spins", "Remark": ""},
    [[0, 270], [5, 310], [17, 1250], [32, 95]],
    words="", needed="Number", amounts=("Count",), real=("Number",),
)  # fmt: skip
STAFF = Reader(
    "staff", "setup/staff-import-previews", "701",
    {"Staff number": "number", "Name": "name", "Roles": "roles", "Remark": ""},
    [[910, "Zoë Müller", "Dealer"], [911, "José García", "Dealer"], [912, "Ann Lee", "Inspector"],
     [913, "Seán O'Neil", "Cashier"]],
    words="Name", needed="Roles",
)  # fmt: skip
ROTA = Reader(
    "rota", "rota-import-previews", "101",
    {"Staff number": "number", "Name": "name", 13: "13", 14: "14", 15: "15", 16: "16", "Remark": ""},
    [[301, "Faraji Said", *"EELL"], [302, "Grace Mrema", *"ELXH"], [303, "Hamisi Ally", *"HHHE"],
     [321, "Renée Dubois", *"XLLE"]],
    words="Name", needed=14, given={"month": "2026-03"},
)  # fmt: skip
RESULTS = Reader(
    "results", "result-import-previews", "701",
    {"Date": "date", "Table": "table", "Shift": "shift", "Drop": "drop", "Win": "win", "Remark": ""},
    [
        [date(2025, 3, 14), "AR1", "Matinée", 950, 120],
        [date(2025, 3, 14), "AR1", "Soirée", 500, -310],
        [date(2025, 3, 14), "BJ1", "Matinée", Decimal("11250.5"), 3899],
        [date(2025, 3, 15), "BJ1", "Matinée", 800, 1430],
    ],
    words="Shift", needed="Drop", amounts=("Drop", "Win"), real=("Table",),
)  # fmt: skip
READERS = (LOG, SPINS, TALLY, STAFF, ROTA, RESULTS)
