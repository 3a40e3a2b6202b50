"""Each form as one row of a report's registers."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from casino.house.models import House
from casino.records.content import Grid
from casino.records.models import Signature
from casino.records.registry import FORMS
from casino.rules import money
from office.reports.filed import Filed, Signed

# A row with more characters than this may break across pages.
LONG = 600


@dataclass(frozen=True)
class Row:
    filed: Filed
    # What it says besides its summary. A void strikes this through.
    details: Sequence[str]
    # What became of it, and what it replaced.
    history: Sequence[str]
    signers: Sequence[str]

    @property
    def is_long(self) -> bool:
        return sum(map(len, [self.filed.record.summary, *self.details, *self.history, *self.signers])) > LONG


def by_register(forms: Sequence[Filed], house: House) -> dict[str, list[Row]]:
    """In the order of their names, with the forms that are about other forms last."""
    names = sorted({filed.form.register for filed in forms}, key=lambda n: (n == FORMS["void"].register, n))
    registers: dict[str, list[Row]] = {name: [] for name in names}
    for filed in forms:
        signers = [_signer(signed) for signed in filed.places] or [f"By {filed.record.author_name}"]
        row = Row(filed, list(_details(filed, house.number_format)), list(_history(filed)), signers)
        registers[filed.form.register].append(row)
    return registers


def _details(filed: Filed, number_format: str) -> Iterator[str]:
    record = filed.record
    if filed.content.concealed:
        yield "A blind count: its figures are not shown yet."
    for column in filed.pieces if record.currency else ():
        decimals = record.currency.decimals if record.currency else 0
        listed = ", ".join(
            f"{money.show(value, decimals, number_format, trim=True)}\u00a0×\u00a0{count}"
            for value, count in column.counts.items()
            if count
        )
        if not listed or listed.replace("\u00a0×\u00a0", " × ") not in record.summary:
            yield f"{column.heading}: {listed or 'none'}"
    yield from map(_lines, filed.lines)
    facts = [f for f in filed.content.facts if f.own and not _is_in(f.text, record.summary)]
    if facts:
        yield " · ".join(f"{fact.label}: {fact.text}" for fact in facts)
    if record.reason and record.reason not in record.summary:
        yield f"Reason: {record.reason}"


def _is_in(text: str, summary: str) -> bool:
    """Whether the summary has said it already. A short word or a figure could be there by chance."""
    return len(text) > 5 and text[0].isalpha() and text in summary


def _lines(grid: Grid) -> str:
    def line(row: Sequence[str]) -> str:
        first, *rest = row
        cells = zip(grid.columns[1:], rest, strict=True)
        more = rest if len(row) == 2 else [f"({label.lower()}: {text})" for label, text in cells if text]
        return " ".join([first, *more])

    return f"{grid.heading}: {'; '.join(map(line, grid.rows))}"


def _history(filed: Filed) -> Iterator[str]:
    record = filed.record
    if record.replaces:
        yield f"{'Corrects' if record.is_correction else 'Replaces'} {record.replaces}."
    if record.paper_number:
        yield f"Entered late, from paper no. {record.paper_number}."
    if filed.voided_by:
        yield f"Void, by {filed.voided_by}."


def _signer(signed: Signed) -> str:
    given = signed.signature
    if given is None:
        return f"{signed.place.label}: not signed"
    who = [f"{given.staff_name} ({given.staff_number})"] if given.staff_number else []
    how = [] if given.manner == Signature.Manner.SIGNED else [given.get_manner_display().lower()]
    vouched = [f"vouched for by {given.vouched_by}"] if given.vouched_by else []
    return f"{signed.place.label}: {', '.join(who + how + vouched)}"
