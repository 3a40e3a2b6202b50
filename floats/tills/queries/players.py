"""Players' front money, what they owe, and their payments by a method."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from django.db.models import Exists, OuterRef, Q, QuerySet

from casino.house import rows
from casino.house.models import Currency, Player, entries_of
from casino.records.issuing import versions_of
from casino.records.models import Record, Status, in_effect
from casino.records.players import entry_ids
from casino.refusals import Refused
from floats.ledger import chart
from floats.ledger import queries as ledger
from floats.ledger.chart import Heading
from floats.ledger.models import Account, Transfer
from floats.tills.models import Method, Payment, PaymentFailure
from tables.players.models import DeskDeal, DeskMovement

MOST_OFFERED = 30
LINES_SHOWN = 100
# What each account holds for a player has this sign in the books.
SIGNS = {chart.FRONT_MONEY: -1, chart.OWED: 1}


def held_by(heading: Heading, player: Player, currency: Currency) -> dict[Player, int]:
    """One person's front money or debt, by the entry that it is under."""
    found = ledger.by_player(heading, entries_of(player.main_id))
    return {entry: SIGNS[heading] * amount for (entry, own), amount in found.items() if own == currency}


def total_of(heading: Heading, player: Player, currency: Currency) -> int:
    return sum(held_by(heading, player, currency).values())


def covered_debt(player: Player, currency: Currency) -> dict[Player, int]:
    """By entry. One's front money never pays another's debt, since a merge may yet be undone."""
    held, owed = (held_by(heading, player, currency) for heading in SIGNS)
    return {entry: min(held[entry], owed[entry]) for entry in held.keys() & owed.keys()}


def check_may_draw(player: Player, currency: Currency, amount: int) -> None:
    """The part of their front money that covers a debt stays with the house."""
    held, owed = (total_of(heading, player, currency) for heading in SIGNS)
    if owed and amount > held - owed:
        has = f"{player} has front money of {currency} {currency.show(held)}, and owes {currency.show(owed)}"
        raise Refused(f"{has}, so {currency.show(amount)} is too much.", field="amount")


class Standing(NamedTuple):
    player: Player
    currency: Currency
    front_money: int
    owed: int


def standings(player: Player | None = None) -> list[Standing]:
    """Of one person, or of everyone who has front money or owes, by name."""
    found: dict[tuple[Player, Currency], list[int]] = defaultdict(lambda: [0, 0])
    for column, (heading, sign) in enumerate(SIGNS.items()):
        theirs = entries_of(player.main_id) if player else Q()
        for (entry, currency), amount in ledger.by_player(heading, theirs).items():
            found[entry.main, currency][column] += sign * amount
    lines = [Standing(*key, *amounts) for key, amounts in found.items() if any(amounts)]
    return sorted(lines, key=lambda line: (str(line.player).casefold(), line.currency.pk))


class PlayerLine(NamedTuple):
    """A line of a player's statement. The amounts are changes, and the balances are after it."""

    transfer: Transfer
    currency: Currency
    front_money: int
    owed: int
    front_money_balance: int
    owed_balance: int


def statement(player: Player, *, since: date | None = None, until: date = date.max) -> Sequence[PlayerLine]:
    """In the order in which it was written: the last few lines, or all from `since` to `until`.

    Call it inside a snapshot. Each balance is worked back from the present one.
    """
    accounts = (
        Account.objects.filter(name__in=[each.name for each in SIGNS]).select_related("currency").in_bulk()
    )
    transfers = _transfers_of(player)
    if since is None:
        transfers = Transfer.objects.filter(pk__in=list(transfers.values_list("pk", flat=True)[:LINES_SHOWN]))
    else:
        keys = transfers.filter(day__gte=since).order_by().values_list("pk", flat=True)
        transfers = transfers.filter(pk__gte=min(keys)) if keys else transfers.none()
    balances = {each.currency: (each.front_money, each.owed) for each in standings(player)}
    lines = []
    for transfer in transfers.select_related("record", "cause").order_by("-pk"):
        moved = {
            accounts[key].name: sign * transfer.amount
            for key, sign in ((transfer.debit_id, 1), (transfer.credit_id, -1))
            if key in accounts
        }
        currency = (accounts.get(transfer.debit_id) or accounts[transfer.credit_id]).currency
        held, owed = (sign * moved.get(heading.name, 0) for heading, sign in SIGNS.items())
        after = balances.get(currency, (0, 0))
        balances[currency] = after[0] - held, after[1] - owed
        lines.append(PlayerLine(transfer, currency, held, owed, *after))
    return [line for line in reversed(lines) if (since or date.min) <= line.transfer.day <= until]


def last_day_on_statement(player: Player, until: date) -> date | None:
    theirs = _transfers_of(player).filter(day__lte=until)
    return theirs.order_by("-day").values_list("day", flat=True).first()


def _transfers_of(player: Player) -> QuerySet[Transfer]:
    return Transfer.objects.filter(player__in=entry_ids(player), player__isnull=False).order_by("-pk")


def uses_of(reference: str, method: Method, *, besides: Record | None) -> list[Record]:
    """The forms, other than void ones, that have this reference from the method's provider."""
    same = Payment.objects.filter(method__isnull=False, reference=reference, method__provider=method.provider)
    standing = same.exclude(record__standing__status=Status.VOID).exclude(record=besides)
    return [payment.record for payment in standing.select_related("record")]


def failure_of(payment: Record) -> Record | None:
    failures = PaymentFailure.objects.filter(payment__in=list(versions_of(payment)))
    return next((each.record for each in failures.exclude(record__standing__status=Status.VOID)), None)


def recent_payments() -> QuerySet[Payment]:
    """The latest that players have made by a method. An older one is found by its reference, in a search."""
    made = DeskMovement.objects.filter(record=OuterRef("record"), is_out=False)
    found = Payment.objects.filter(
        in_effect(through="record"), Exists(made), method__isnull=False, till__isnull=False
    )
    return found.select_related("record", "method").order_by("-pk")[:MOST_OFFERED]


def logged_on(record: Record) -> list[DeskDeal | DeskMovement]:
    """What it has for the cash log."""
    return [*rows.where(DeskDeal, record_id=record.pk), *rows.where(DeskMovement, record_id=record.pk)]
