"""Each form as one row of a report's registers."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from casino.house.models import Currency, House
from casino.records.content import Fact, Grid
from casino.records.models import Signature
from casino.records.voids import VoidType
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


@dataclass(frozen=True)
class Register:
    name: str
    rows: list[Row] = field(default_factory=list)

    @property
    def has_amounts(self) -> bool:
        return any(row.filed.record.visible_amount is not None for row in self.rows)


def registers(forms: Sequence[Filed], house: House) -> list[Register]:
    """The money comes first, and the forms that are about other forms last."""
    found: dict[str, Register] = {}
    for filed in forms:
        row = Row(filed, list(_details(filed, house)), list(_history(filed)), list(_signers(filed)))
        found.setdefault(filed.form.register, Register(filed.form.register)).rows.append(row)
    return sorted(found.values(), key=lambda r: (r.name == VoidType.register, not r.has_amounts, r.name))


def _details(filed: Filed, house: House) -> Iterator[str]:
    record = filed.record
    if filed.content.concealed:
        yield "A blind count: its figures are not shown yet."
    if record.currency:
        yield from _pieces(filed, record.currency, house.number_format)
    yield from map(_lines, filed.lines)
    if facts := [fact for fact in filed.content.facts if _adds_to(record.summary, fact)]:
        yield " · ".join(f"{fact.label}: {fact.text}" for fact in facts)
    if record.visible_reason and record.reason not in record.summary:
        yield f"Reason: {record.reason}"


def _pieces(filed: Filed, currency: Currency, number_format: str) -> Iterator[str]:
    previous = None
    for column in filed.pieces:
        listed = ", ".join(
            f"{money.show(value, currency.decimals, number_format, trim=True)} × {count}"
            for value, count in column.counts.items()
            if count
        )
        if not filed.record.summary.endswith(f": {listed}"):
            text = "the same" if listed and listed == previous else listed or "none"
            yield f"{column.heading}: {text}".replace(" × ", "\u00a0×\u00a0")
        previous = listed


def _adds_to(summary: str, fact: Fact) -> bool:
    """A summary names the float, box or period that a form is about, and often repeats a remark."""
    is_link = isinstance(fact.value, dict)
    return fact.own and not is_link and not (len(fact.text) > 20 and fact.text in summary)


def _lines(grid: Grid) -> str:
    def line(row: Sequence[str]) -> str:
        rest = [f"{label.lower()}: {text}" for label, text in zip(grid.columns, row, strict=True) if text][1:]
        return f"{row[0]} ({', '.join(rest)})" if rest else row[0]

    return f"{grid.heading}: {'; '.join(map(line, grid.rows))}"


def _history(filed: Filed) -> Iterator[str]:
    record = filed.record
    if record.replaces:
        yield f"{record.relation} {record.replaces}."
    if record.paper_number:
        yield f"Entered late, from paper no. {record.paper_number}."
    elif record.is_late and not record.is_correction:
        yield "Added after its period was counted."
    if filed.voided_by:
        yield f"Void: see {filed.voided_by}."


def _signers(filed: Filed) -> Iterator[str]:
    if any(signed.signature for signed in filed.places):
        yield from map(_signer, filed.places)
    else:
        yield f"Written by {filed.record.author_name}{', not signed' if filed.places else ''}"


def _signer(signed: Signed) -> str:
    given = signed.signature
    if given is None:
        return f"{signed.place.label}: not signed"
    who = [f"{given.staff_name} ({given.staff_number})"] if given.staff_number else []
    how = [] if given.manner == Signature.Manner.SIGNED else [given.get_manner_display().lower()]
    vouched = [f"vouched for by {given.vouched_by}"] if given.vouched_by else []
    return f"{signed.place.label}: {', '.join(who + how + vouched)}"
