"""The report on a file: how it was read, and whether each row was used, left out or refused."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

from casino.tabular.dates import DAY_FIRST, MONTH_FIRST
from casino.tabular.layouts import ENCODINGS
from casino.tabular.sheets import Unusable

FIRST_ROWS, MOST_NAMED, MOST_PROBLEMS = 10, 20, 50
DECIMAL_MARKS = {".": "Point", ",": "Comma"}
DATE_ORDERS = {DAY_FIRST: "Day first", MONTH_FIRST: "Month first"}
_SEPARATORS = {",": "Comma", ";": "Semicolon", "\t": "Tab", "\n": ""}


class RowsRefused(Unusable):
    """The file is refused for the problems that its report already lists."""


@dataclass
class LeftOut:
    reason: str
    count: int = 0
    # The first few, each with its `place` and `text`.
    rows: list[dict[str, str]] = field(default_factory=list)

    def __str__(self) -> str:
        more = f" and {self.count - 5:,} more" if self.count > 5 else ""
        return ", ".join(f"{row['place']} ({row['text']})" for row in self.rows[:5]) + more


@dataclass
class Report:
    sheets: list[str] = field(default_factory=list)
    sheets_read: list[str] = field(default_factory=list)
    encoding: str = ""
    separator: str = ""
    decimal_mark: str = ""
    date_order: str = ""
    header_row: int | None = None
    # Each has a `letter`, a `heading`, an `example`, and the `name` that it is read as, if it is read.
    columns: list[dict[str, str]] = field(default_factory=list)
    currencies: list[str] = field(default_factory=list)
    used: int = 0
    refused: int = 0
    left_out: list[LeftOut] = field(default_factory=list)
    # The first rows as they were understood, and the sums of all that were used.
    rows: list[dict[str, Any]] = field(default_factory=list)
    totals: list[dict[str, Any]] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    # The choices that the problems ask for.
    needs: list[str] = field(default_factory=list)
    # By the choice that answers each.
    questions: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    def note(self, text: str) -> None:
        if text and text not in self.notes:
            self.notes.append(text)

    def use(self, number: int, understood: Mapping[str, Any], shown: int = FIRST_ROWS) -> None:
        self.used += 1
        if self.used <= shown:
            self.rows.append({"row": number, **understood})

    def leave_out(self, reason: str, place: str, cells: Sequence[str]) -> LeftOut:
        if not (found := next((each for each in self.left_out if each.reason == reason), None)):
            self.left_out.append(found := LeftOut(reason))
        found.count += 1
        if len(found.rows) < MOST_NAMED:
            texts = dict.fromkeys(" ".join(cell[:80].split()) for cell in cells)
            found.rows.append({"place": place, "text": ", ".join(filter(None, texts))[:80]})
        return found

    def refuse(self, problem: str) -> None:
        self.refused += 1
        if self.refused <= MOST_PROBLEMS:
            self.problems.append(problem)

    def need(self, choice: str) -> None:
        if choice not in self.needs:
            self.needs.append(choice)

    def stop(self, refusal: Unusable) -> None:
        """Puts what refused the whole file first, unless that was its own problems or a question."""
        if not (refusal.choice in self.questions or isinstance(refusal, RowsRefused)):
            self.problems.insert(0, str(refusal))
            self.needs = list(dict.fromkeys(filter(None, [refusal.choice, *self.needs])))

    def check(self, *, rows: bool = True) -> None:
        """Raises `Unusable` while a question is open, or with `rows` while any row is refused."""
        if rows and self.problems:
            more = f" And {self.refused - 10:,} more." if self.refused > 10 else ""
            raise RowsRefused(" ".join(self.problems[:10]) + more, *self.needs[:1])
        for choice, question in self.questions.items():
            raise Unusable(question, choice)

    @property
    def is_empty(self) -> bool:
        return not (self.used or self.refused or self.questions)

    @property
    def rows_left_out(self) -> int:
        return sum(each.count for each in self.left_out)

    @property
    def columns_left_out(self) -> list[str]:
        return [each["heading"] or each["letter"] for each in self.columns if not each["name"]]

    @property
    def remarks(self) -> list[str]:
        """The notes, and all that was left out, as sentences."""
        rows = [f"Left out, {each.reason}: {each}." for each in self.left_out]
        unused = self.columns_left_out
        named = ", ".join(unused[:MOST_NAMED]) + "…" * (len(unused) > MOST_NAMED)
        return self.notes + rows + ([f"Columns left out: {named}."] if unused else [])

    def as_json(self) -> dict[str, Any]:
        found = asdict(self)
        for line in (*found["rows"], *found["totals"]):
            line.update({name: str(v) for name, v in line.items() if not isinstance(v, int | None)})
        return found


def label(name: str) -> str:
    return name.replace("_", " ").capitalize()


def how_read(report: Report) -> list[tuple[str, str]]:
    """Each choice that was made or found, under its label."""
    facts = {
        "Sheet": ", ".join(report.sheets_read),
        "Encoding": ENCODINGS.get(report.encoding, report.encoding),
        "Separator": _SEPARATORS.get(report.separator, report.separator),
        "Header row": {None: "", 0: "None"}.get(report.header_row, str(report.header_row)),
        "Decimal mark": DECIMAL_MARKS.get(report.decimal_mark, ""),
        "Date order": DATE_ORDERS.get(report.date_order, ""),
        "Currency": ", ".join(report.currencies),
    }
    return [(name, text) for name, text in facts.items() if text]


def names_in(rows: Sequence[Mapping[str, Any]]) -> list[str]:
    """The columns of these rows, less those that are empty throughout. A rota's days always stay."""
    names = dict.fromkeys(name for row in rows for name in row)
    return [name for name in names if name.isdigit() or any(row.get(name, "") != "" for row in rows)]
