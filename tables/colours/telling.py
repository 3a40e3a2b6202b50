"""What the pit boss is told about colours, and the words for it."""

from casino.house.roles import Role, only
from casino.records import notices
from casino.records.models import Record
from tables.colours.terms import Terms

HIGH, SHORT, OVER = "high_colour", "colour_short", "colour_over"


def tell(record: Record, *, kind: str, text: str = "") -> None:
    notices.alert(kind, f"{text or record.summary}.", to=only(Role.PIT_BOSS), record=record)


def so_many(pieces: int) -> str:
    return "1 piece" if pieces == 1 else f"{pieces} pieces"


def short(terms: Terms, pieces: int, value: int) -> str:
    """The end of a sentence: `; short 3 at 5, USD 15.00 owed`."""
    if not pieces:
        return ""
    currency, each = terms.table.currency, terms.redeems_at(value)
    at = (
        currency.face(value)
        if each == value
        else f"{currency.face(value)}, redeemed at {currency.face(each)}"
    )
    return f"; short {pieces} at {at}, {currency} {currency.show(pieces * each)} owed"
