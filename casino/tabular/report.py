"""The account of a file: how it was read, and whether each row was used, left out or refused."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

from casino.tabular.sheets import Unusable

FIRST_ROWS, MOST_NAMED, MOST_PROBLEMS = 10, 20, 50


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
        if not (refusal.choice in self.questions or str(refusal).startswith(tuple(self.problems))):
            self.problems.insert(0, str(refusal))
            self.needs = list(dict.fromkeys(filter(None, [refusal.choice, *self.needs])))

    def check(self, *, rows: bool = True) -> None:
        """Raises `Unusable` while a question is open, or with `rows` while any row is refused."""
        if rows and self.problems:
            more = f" And {self.refused - 10:,} more." if self.refused > 10 else ""
            raise Unusable(" ".join(self.problems[:10]) + more, *self.needs[:1])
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
