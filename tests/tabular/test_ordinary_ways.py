"""One table, written in random ordinary ways. Each is read cleanly, or asks what its writing left open.

Seeded by the reader and the example's number. `--hypothesis-profile=thorough` tries a thousand of each.
"""

import csv
import re
from dataclasses import replace
from datetime import date, timedelta
from decimal import Decimal
from random import Random

import pytest
from hypothesis import settings

from tests.tabular.files import ABOVE, LEFT, WORKBOOKS, Formatted, Hidden, saved
from tests.tabular.readers import READERS, ROTA, SPELLINGS, TALLY, spelt

# The words of the refusal or question that each choice answers.
CAUSES = {
    "hidden_rows": "are hidden",
    "sum_rows": "sum of their neighbours",
    "date_order": "day or the month first",
    "decimal_mark": "is ambiguous",
}


class Writing:
    """`reader` has the table as it is meant. `answers` are the choices that this way of writing may need."""

    def __init__(self, reader, random):
        self.random, self.answers, self.saving = random, {}, {}
        self.kind = random.choice(("csv", "csv", "csv", *WORKBOOKS))
        earlier = timedelta(days=random.choice((0, 0, 0, 10)))
        rows = [[cell - earlier if isinstance(cell, date) else cell for cell in row] for row in reader.rows]
        for row, at in ((row, reader.at(heading)) for row in rows for heading in reader.amounts):
            cents = Decimal(0 if reader is TALLY else random.choice((0, 0, 50, 25))) / 100
            whole = random.randint(5, random.choice((999, 30_000)))
            row[at] = (whole + cents) * (-1 if row[at] < 0 else 1)
        self.reader = replace(reader, rows=rows)
        self.rows = self.reader.table()
        for step in (
            self._totals,
            self._hide,
            self._dates,
            self._numbers,
            self._merge,
            self._frame,
            self._save,
        ):
            step()

    def _may(self, chance):
        return self.random.random() < chance

    def _totals(self):
        reader, label = self.reader, self.random.choice(("Total", "Subtotal", "TOTAL:", "Day total", None))
        if self._may(0.5) and (label or reader.amounts):
            at = self.random.choice([n for n, h in enumerate(reader.columns) if h not in reader.amounts])
            for place, rows in self.random.choice(
                ([(5, slice(4))], [(1, slice(4))], [(5, slice(4)), (5, slice(2, 4)), (3, slice(2))])
            ):
                self.rows.insert(place, reader.sum_of(reader.rows[rows]))
                self.rows[place][at] = label
            self.answers |= {} if label else {"sum_rows": "leave_out"}

    def _hide(self):
        if self.kind != "csv" and self._may(0.3):
            at = self.rows.index(row := self.random.choice(self.reader.table()[1:]))
            is_stale = self._may(0.5)
            self.rows[at + is_stale : at + 1] = [Hidden(row)]
            self.answers["hidden_rows"] = "leave_out" if is_stale else "count"

    def _dates(self):
        spelling = self.random.choice([None] * 4 + [way for way in SPELLINGS if ":00" not in way])
        if self.reader.name == ROTA.name and self._may(0.6):
            self.rows[0][2:6] = (date(2026, 3, day) for day in self.rows[0][2:6])
        for row, at in self._cells(date) if spelling else ():
            if "/" in spelling and not spelling.startswith("{:%Y") and row[at].day <= 12:
                self.answers["date_order"] = "day_first" if "%d/" in spelling else "month_first"
            row[at] = spelt(row[at], spelling)

    def _numbers(self):
        group, mark = self.random.choice(
            (("", "."), (",", "."), (".", ","), (" ", ","), ("", ","), ("'", "."))
        )
        money = ["{}"] if self.reader.name == TALLY.name else ["{}", "{}", "${}", "{} USD"]
        shape, negative = self.random.choice(money), self.random.choice(("-{}", "({})", "−{}"))
        is_trimmed, is_text = self._may(0.5), self.kind == "csv" or self._may(0.3)
        for row, at in self._cells(Decimal):
            digits = f"{abs(row[at]):,.2f}".removesuffix(".00" * is_trimmed)
            shown = shape.format(digits.translate({ord(","): group, ord("."): mark}))
            shown = negative.format(shown) if row[at] < 0 else shown
            row[at] = shown if is_text else Formatted(row[at], "#,##0.00", shown)
        if is_text and is_trimmed and group == ".":
            self.answers["decimal_mark"] = "comma"

    def _cells(self, kind):
        return [(row, at) for row in self.rows for at, cell in enumerate(row) if isinstance(cell, kind)]

    def _merge(self):
        for at, heading in enumerate(self.reader.columns):
            if self.kind != "csv" and heading not in self.reader.amounts and self._may(0.4):
                for above, row in reversed(list(zip(self.rows[1:], self.rows[2:], strict=False))):
                    row[at] = ABOVE if row[at] is not None and row[at] == above[at] else row[at]

    def _frame(self):
        change = self.random.choice((str, str.upper, str.lower, " {} ".format))
        self.rows[0] = [change(cell) if isinstance(cell, str) else cell for cell in self.rows[0]]
        has_only_remarks = all(row[-1] in ("Seen", ABOVE, None) for row in self.rows[1:])
        width = len(self.rows[0]) - (self._may(0.3) and has_only_remarks)
        titles = [["Bahari Casino", LEFT, LEFT], ["Tables, March 2026"], []][: self.random.randint(0, 3)]
        footnotes = [[], ["Prepared by the pit boss"]] * self._may(0.3)
        margin, is_padded = [None] * self._may(0.2), self._may(0.7)
        self.rows = [*titles, *self.rows, *footnotes]
        for row in self.rows:
            row[:] = [*margin, *row[:width], *[None] * (width - len(row)) * is_padded]

    def _save(self):
        if self.kind == "csv":
            self.saving = {
                "separator": self.random.choice(",,;\t|"),
                "encoding": self.random.choice(("utf-8", "utf-8-sig", "utf-16", "cp1252")),
                "line_end": self.random.choice(("\r\n", "\n", "\r")),
                "quoting": self.random.choice((csv.QUOTE_MINIMAL, csv.QUOTE_ALL)),
            }
        for row, at in self._cells(str) if self.saving.get("encoding") == "cp1252" else ():
            row[at] = row[at].replace("−", "-")


def is_misspelt(writing, found):
    """A few accents may fit another encoding. The account must then show a word that came out wrong."""
    if writing.saving.get("encoding") != "cp1252":
        return False
    content = saved("csv", writing.rows, **writing.saving)
    if content.decode(found.file["encoding"]) == (meant := content.decode("cp1252")):
        return False
    [word] = re.findall("If “(.*?)” is wrong, state its encoding", " ".join(found.file["notes"]))
    assert word not in meant
    return True


def questions_asked(api, writing):
    """Answers each until the table is read as it is meant."""
    choices, meant = {}, writing.reader.meaning()
    while True:
        found = writing.reader.read(api, writing.rows, writing.kind, saving=writing.saving, **choices)
        causes = {choice for choice, words in CAUSES.items() if words in found.said}
        if is_misspelt(writing, found):
            choices["encoding"] = writing.saving["encoding"]
            continue
        if not causes:
            assert (found.said, found.ready, found.rows) == ("", True, meant)
            return list(choices)
        assert causes <= writing.answers.keys() - choices.keys(), found.said
        # Whatever was read meanwhile was read rightly.
        assert all(row in meant for row in found.rows)
        choices |= {choice: writing.answers[choice] for choice in causes}


@pytest.mark.parametrize("reader", READERS, ids=str)
@pytest.mark.slow
@pytest.mark.usefixtures("unpacked_here")
def test_a_table_is_read_cleanly_or_asks_what_its_writing_left_open(api, reader):
    asked = []
    for number in range(settings().max_examples):
        writing = Writing(reader, Random(f"{reader} {number}"))
        try:
            asked.append(questions_asked(api, writing))
        except AssertionError as failure:
            failure.add_note(f"Example {number}: {writing.kind} {writing.saving} {writing.rows}")
            raise
        assert ("hidden_rows" in asked[-1]) == ("hidden_rows" in writing.answers)
    assert len(asked) / 2 < asked.count([]) < len(asked)
