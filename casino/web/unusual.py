"""A figure that is far from the usual is asked about once, and then kept. Only pages ask.

A question gives away what it was checked against, so no check uses a blind count or, in a soft count, the
clicker.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from django.db.models import Max

from casino.house.models import Currency, Float, House
from casino.records import canonical
from casino.records.operations import jsonable
from casino.refusals import Refused
from casino.rules import money

# A digit too many or too few is ten times out. These catch that, and leave room for a big night.
TIMES_OVER, TIMES_UNDER = 3, 5
# Pieces typed as stacks are twenty times out.
TIMES_OVER_FOR_A_VALUE = 10


@dataclass(frozen=True)
class Figure:
    """What was typed in one field, with all that the submission was given."""

    value: Any
    given: Mapping[str, Any]
    currency: Currency | None
    # The page is blind, or is shown to someone who does not read floats, so no other figure is named.
    discreet: bool = False

    @property
    def worth(self) -> int:
        """Of an amount or of pieces, in minor units."""
        pieces = self.value if isinstance(self.value, Mapping) else {self.value: 1}
        return sum(self.minor(face) * count for face, count in pieces.items())

    def minor(self, amount: Decimal) -> int:
        return int(amount.scaleb(self.currency.decimals if self.currency else 0))

    def show(self, minor: int) -> str:
        return f"{self.currency} {self.currency.face(minor)}" if self.currency else str(minor)

    @property
    def table(self) -> Any:
        """The table that it is about, directly or through a form or a drop box."""
        through = (getattr(value, "table", None) for value in self.given.values())
        return self.given.get("table") or next(filter(None, through), None)

    @property
    def chip_float(self) -> Float | None:
        return self.table and (self.table.float or self.table.home_float)  # type: ignore[no-any-return]

    @property
    def par(self) -> int:
        return self.chip_float.par_total if self.chip_float else 0


# Says what is unusual about a figure, or nothing.
Check = Callable[[Figure], str]


@dataclass(frozen=True)
class Question:
    field: str
    label: str
    text: str
    value: Any

    @property
    def digest(self) -> str:
        """The page sends this back, so that the same figure is not asked about again."""
        return canonical.sha256(self.field, canonical.text(jsonable(self.value)))[:12]


class Unusual(Refused):
    code = "unusual"

    def __init__(self, questions: Sequence[Question]) -> None:
        super().__init__(" ".join(question.text for question in questions))
        self.questions = questions


def outside(figure: Figure, *, most: int, least: int = 0, beside: str = "") -> str:
    if least <= figure.worth <= most:
        return ""
    said = f"{figure.show(figure.worth)} is far {'more' if figure.worth > most else 'less'} than usual."
    return said if figure.discreet else f"{said} {beside}".strip()


def far_from(figure: Figure, *usual: int, beside: str = "") -> str:
    return outside(figure, least=min(usual) // TIMES_UNDER, most=max(usual) * TIMES_OVER, beside=beside)


def up_to_par(times: float = 1) -> Check:
    """For money that changes hands: against its table's par, or else the largest in its currency."""

    def check(figure: Figure) -> str:
        if figure.par:
            return outside(figure, most=int(figure.par * times), beside=_par_in_words(figure))
        floats = Float.objects.filter(currency=figure.currency, active=True)
        largest = floats.aggregate(par=Max("par_total"))["par"]
        return outside(figure, most=int(largest * times)) if largest else ""

    return check


def near_par(figure: Figure) -> str:
    """For a count of a table's float."""
    if not figure.par:
        return ""
    return far_from(figure, figure.par, beside=_par_in_words(figure)) or too_many_of_one(figure)


def too_many_of_one(figure: Figure) -> str:
    if not (isinstance(figure.value, Mapping) and figure.chip_float and figure.currency):
        return ""
    par = figure.chip_float.par()
    return " ".join(
        f"{_number(count)} of the {figure.currency.face(value)}s is far more than usual. "
        f"A stack is {money.STACK}."
        for face, count in figure.value.items()
        if (value := figure.minor(face)) in par and count >= par[value] * TIMES_OVER_FOR_A_VALUE
    )


def at_most(most: int) -> Check:
    """For a number of anything but money."""
    return lambda figure: f"{_number(figure.value)} is far more than usual." if figure.value > most else ""


def _par_in_words(figure: Figure) -> str:
    return f"The par of {figure.table} is {figure.show(figure.par)}."


def _number(count: int) -> str:
    return money.show(count, 0, House.get().number_format)
