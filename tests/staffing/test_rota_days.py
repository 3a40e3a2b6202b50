"""Which day each column of a rota is, held against the calendar."""

from datetime import date, timedelta
from io import BytesIO
from random import Random

import pytest
from openpyxl import Workbook

from casino.tabular import Importer, Unusable
from tables.staffing import imports
from tables.staffing.imports import LAYOUT, RotaFile

MARCH = date(2027, 3, 1)
ROTA = "No,Name,1,2,3\n301,Faraji Said,E,L,X\n"
DAY_NUMBERS = ("{d.day}", "{d:%d}", "{d:%a} {d.day}", "{d.day} {d:%A}")
DATES = ("{d}", "{d:%d/%m/%Y}", "{d:%m/%d/%y}", "{d.day}/{d.month}", "{d.month}/{d.day}", "{d:%a %d %b}")
TITLES = ("Rota {d:%B %Y}", "{d:%b}", "{d:%m/%Y}", "{d:%B %Y} rota, printed {other:%d %b}")
ASIDES = ("", "Euro Casino", "Prepared by May", "Printed:,{other:%d %B %Y}", "Staff may swap shifts")


def columns(content, month):
    """The column of each day of the month."""
    importer = Importer(BytesIO(content if isinstance(content, bytes) else content.encode()))
    with importer:
        (header,) = imports.headers_for_month(importer.headers(LAYOUT, refine=imports.add_days), month, "")
    return {int(name): at for name, at in header.at.items() if name.isdigit()}


def letters(content):
    with Importer(BytesIO(content if isinstance(content, bytes) else content.encode())) as importer:
        found = RotaFile(importer, MARCH)
    importer.report.check()
    return {row.staff.number: "".join(new) for row, new in found.rows}


def workbook(name, *rows, merged=()):
    book = Workbook()
    book.active.title = name
    for row in rows:
        book.active.append(row)
    for cells in merged:
        book.active.merge_cells(cells)
    book.save(saved := BytesIO())
    return saved.getvalue()


def shifted(month, months):
    return (month + timedelta(days=31 * months + 15)).replace(day=1)


def period(random, month):
    following, monday = shifted(month, 1), month - timedelta(month.weekday())
    last_monday, payday = following - timedelta(following.weekday() or 7), random.choice([16, 21, 26])
    first, end = random.choice(
        [
            (month, following),
            (monday, monday + timedelta(random.choice([7, 14]))),
            (last_monday, last_monday + timedelta(7)),
            (monday, last_monday + timedelta(7)),
            (shifted(month, -1).replace(day=payday), month.replace(day=payday)),
            (month.replace(day=payday), following.replace(day=payday)),
        ]
    )
    return [first + timedelta(n) for n in range((end - first).days)]


@pytest.mark.slow
def test_the_days_read_are_the_calendars_or_the_file_is_refused():
    random = Random(1)
    for _ in range(400):
        month = date(random.randrange(2024, 2030), random.randrange(1, 13), 1)
        days, style = period(random, month), random.choice(DAY_NUMBERS * 2 + DATES)
        title, has_band, has_weekdays = (random.random() < 0.4 for _ in range(3))
        lines = [random.choice(TITLES) * title, random.choice(ASIDES)]
        lines = [line.format(d=month, other=month - timedelta(4)) for line in lines]
        lines += ["," + ",".join(f"{d:%B}" * (d.day == 1 or d == days[0]) for d in days)] * has_band
        lines += ["No," + ",".join(style.format(d=d) for d in days)]
        lines += [
            "," + ",".join(f"{d:%a}"[:width] for d in days) for width in [random.randint(1, 3)]
        ] * has_weekdays
        text = "\n".join([*lines, "301" + ",E" * len(days)])
        is_dated, shows_weekdays = has_band or style in DATES, has_weekdays or "%a" in style.lower()
        for chosen in (month, shifted(month, random.choice([-2, -1, 1, 2]))):
            right = {d.day: at for at, d in enumerate(days, 1) if d.replace(day=1) == chosen}
            try:
                found = columns(text, chosen)
            except Unusable:
                is_plain = is_dated or shows_weekdays or len(right) == len(days)
                assert not (chosen == month and is_plain), text
                continue
            if chosen == month or title or is_dated:
                assert found == right, (chosen, text)
            elif shows_weekdays:
                # Two months that begin on one weekday cannot be told apart.
                assert all(
                    (day - 1 + chosen.weekday()) % 7 == days[at - 1].weekday() for day, at in found.items()
                )


@pytest.mark.parametrize(
    "content",
    [
        "February 2027\nHoliday requests for March are due\n" + ROTA,
        "Rota February 2027 (updated 1 March)\n" + ROTA,
        "Week commencing 01/02/2027\n" + ROTA,
        "No,Fri 29,Sat 30,Sun 31,Mon 1,Tue 2\n301,E,E,E,E,E",
        workbook("April", ["March 2027"], ["No", 1, 2, 3]),
    ],
    ids=range(5),
)
def test_another_months_rota_is_refused_though_it_has_something_of_this_month(content):
    with pytest.raises(Unusable, match="not the rota for March 2027"):
        columns(content, MARCH)


@pytest.mark.parametrize(
    "content",
    [
        "Manager: May Chen\n25/02/2027 09:15\n" + ROTA,
        "Period 26/02/2027 - 25/03/2027\n" + ROTA,
        ROTA + "Holiday requests for April are due",
        "No,Mon: 1,Tues 2*,Weds 3\n301,E,L,X",
        workbook("Rota", ["No", "Name", 1, 2, 3], ["Early"], [301, "", *"ELX"], merged=["A2:E2"]),
        workbook("Rota", ["No", MARCH], ["", 1, 2, 3], [301, *"ELX"], merged=["A1:A2", "B1:D1"]),
        workbook(
            "Rota",
            ["No", date(2027, 2, 1), None, MARCH],
            ["", 27, 28, 1, 2, 3],
            [301, *"HHELX"],
            merged=["B1:C1", "D1:F1"],
        ),
    ],
    ids=range(7),
)
def test_remarks_and_headings_round_the_rota_change_nothing(house, content):
    assert letters(content) == {"301": "ELX"}


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (ROTA + "April\nNo,Name,1,2,3\n302,Grace Mrema,H,H,H", "another month"),
        ("No,1,2,3,4,5\n301,E,E,E,E,E\n,E,L,X,H,Q", "no staff number or name"),
    ],
)
def test_letters_that_are_not_surely_somebodys_in_this_month_are_refused(house, content, said):
    with pytest.raises(Unusable, match=said):
        letters(content)
