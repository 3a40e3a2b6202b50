"""What crosses the desk with a player: chips, front money, currency, and a payment that fails."""

from collections.abc import Sequence
from typing import Any, ClassVar, cast

from casino.house.models import Currency, Player, Staff
from casino.house.roles import MANAGERS, PLAYER_READERS
from casino.records import notices
from casino.records.models import Line, Record, Status
from casino.records.record_types import SubmissionLink, body_of, record_type_of
from casino.records.slots import MANAGER, VOIDER, WITNESS, SignatureSlot
from casino.refusals import Refused
from floats.ledger.operations import Rule
from floats.tills.models import Allocation, CurrencyExchange, PaymentFailure, PlayerMoney
from floats.tills.queries.players import check_may_draw, failure_of, logged_on
from floats.tills.record_types.base import DeskFormType
from floats.tills.transfers import desk
from tables.players.models import DeskDeal, DeskMovement
from tables.players.operations import cash_log
from tables.players.queries.people import is_identified
from tables.players.queries.sums import CASH_OUT, DESK_BUY_IN
from tables.players.record_types import NAME_THE_PLAYER, NAMING_LINKS, REGISTER
from tables.players.roles import IDENTITY_CHECK

FRONT_MONEY = "Front money and debts"


class PlayerFormType(DeskFormType):
    """It takes effect at once, unless its sum calls for a manager or for the player's identity."""

    unshown_lines: ClassVar[tuple[type[Line], ...]] = (DeskMovement, Allocation)
    # The player pays, so that a payment by a method may turn out to have failed.
    can_fail: ClassVar[bool] = False

    def advice(self, record: Record) -> str:
        if record.status != Status.PENDING or (player := _unidentified(record)) is None:
            return ""
        return f"Do not pay or sell yet. Take the identity details of {player}, then sign. Or ask a manager."

    def check_signature(self, record: Record, place: str, staff: Staff | None) -> None:
        if place == IDENTITY_CHECK.code and (player := _unidentified(record)):
            _check_may_go_without(player, staff)

    def links(self, record: Record) -> Sequence[SubmissionLink]:
        if record.status == Status.PENDING and (player := _unidentified(record)):
            return [SubmissionLink("identity", "Take identity details", {"player": player.pk})]
        payment = desk.payment_of(record)
        if not (self.can_fail and record.status == Status.IN_EFFECT and payment and payment.method_id):
            return super().links(record)
        if failure_of(record):
            return []
        fails = SubmissionLink("payment-failure", "The payment failed", {"payment": record.pk})
        return [*super().links(record), *([fails] if payment.till_id else [])]

    def on_effect(self, record: Record) -> None:
        if record.status == Status.IN_EFFECT and (player := _unidentified(record)):
            _go_without_identity(record, player)
        for player, day in dict.fromkeys((each.player, each.cash_day) for each in logged_on(record)):
            cash_log.review_cash(record, player, day)

    def on_void(self, record: Record) -> None:
        if self.can_fail and (failure := failure_of(record)):
            raise Refused(f"{failure} rests on {record}. Void that first.")
        self.on_effect(record)


def _unidentified(record: Record) -> Player | None:
    """Its player, if it has to wait for their identity details and none are held."""
    if IDENTITY_CHECK.code not in record.place_codes.split():
        return None
    player = cast(Player, logged_on(record)[0].player)
    return None if is_identified(player.main_id) else player


def _check_may_go_without(player: Player, staff: Staff | None) -> None:
    if not (staff and staff.holds(MANAGERS)):
        raise Refused(
            f"No valid identity details are held for {player}. Take them first, or a manager signs."
        )


def _go_without_identity(record: Record, player: Player) -> None:
    """Checked again, since details can expire or be erased between two signatures."""
    manager = next(each.staff for each in record.signatures.all() if each.place == IDENTITY_CHECK.code)
    _check_may_go_without(player, manager)
    text = f"{manager} let {record} go ahead with no identity details for {player}."
    notices.raise_exception("no_identity", text, record=record)


class DealType(PlayerFormType):
    register = REGISTER
    readers = PLAYER_READERS
    body = DeskDeal
    blank_asks = ("Player", "Currency", "Amount", "Cash or method", "Reference", "Cashier")
    rule = Rule(desk.deal)

    def _leaves_the_total(self, record: Record) -> bool:
        """Cash for chips. Voiding that hides no shortage."""
        payment = desk.payment_of(record)
        return body_of(record, DeskDeal).means == DeskDeal.Means.CASH or not (payment and payment.till_id)

    def void_slots(self, record: Record) -> Sequence[SignatureSlot]:
        return (VOIDER,) if self._leaves_the_total(record) else super().void_slots(record)

    def links(self, record: Record) -> Sequence[SubmissionLink]:
        return (
            [] if record.status == Status.VOID and self._leaves_the_total(record) else super().links(record)
        )


class CashOutType(DealType):
    code = CASH_OUT
    title = "Cash-out"


class DeskBuyInType(DealType):
    code = DESK_BUY_IN
    title = "Desk buy-in"
    can_fail = True


class CurrencyExchangeType(PlayerFormType):
    code = "currency_exchange"
    title = "Currency exchange"
    register = "Currency exchange"
    body = CurrencyExchange
    amount_label = "Received"
    blank_asks = ("Player", "Currency received", "Received", "Currency paid", "Paid", "Cashier")
    rule = Rule(desk.exchange)


class PlayerMoneyType(PlayerFormType):
    register = FRONT_MONEY
    body = PlayerMoney
    blank_asks = ("Player", "Currency", "Amount", "Cash, chips or method", "Reference", "Cashier")

    def subject_of(self, record: Record) -> dict[str, Any]:
        return super().subject_of(record) | {"player": body_of(record, PlayerMoney).player_id}


class DepositType(PlayerMoneyType):
    code = "front_money_deposit"
    title = "Deposit"
    can_fail = True
    rule = Rule(desk.deposit, check=desk.check_not_overdrawn)


class BroughtForwardType(PlayerMoneyType):
    """Front money that the house held when its books were opened."""

    code = "front_money_held"
    title = "Front money held"
    slots = (MANAGER, WITNESS)
    has_blank = False
    rule = DepositType.rule


class WithdrawalType(PlayerMoneyType):
    code = "front_money_withdrawal"
    title = "Withdrawal"
    rule = Rule(desk.withdrawal, check=desk.check_not_overdrawn)

    def on_effect(self, record: Record) -> None:
        """A payment may have failed while this waited for a manager."""
        if record.status == Status.IN_EFFECT and not (record.replaces_id or record.paper_number):
            player = body_of(record, PlayerMoney).player
            check_may_draw(player, cast(Currency, record.currency), cast(int, record.amount))
        super().on_effect(record)


class RepaymentType(PlayerMoneyType):
    code = "debt_repayment"
    title = "Repayment"
    can_fail = True
    rule = Rule(desk.repayment, check=desk.check_not_overdrawn)


class SetOffType(PlayerMoneyType):
    code = "debt_set_off"
    title = "Set-off"
    slots = (MANAGER,)
    has_blank = False
    is_correctable = False
    rule = Rule(desk.set_off, check=desk.check_not_overdrawn)

    def void_slots(self, record: Record) -> Sequence[SignatureSlot]:
        return (MANAGER, WITNESS) if record.status == Status.IN_EFFECT else super().void_slots(record)


class WriteOffType(PlayerMoneyType):
    code = "debt_write_off"
    title = "Write-off"
    slots = (MANAGER, WITNESS)
    has_blank = False
    is_correctable = False
    rule = RepaymentType.rule

    def on_effect(self, record: Record) -> None:
        notices.raise_exception("written_off", _with_sum_and_reason(record), record=record)

    def on_void(self, record: Record) -> None:
        """The debt is owed again."""


class PaymentFailureType(DeskFormType):
    code = "payment_failure"
    title = "Failed payment"
    register = FRONT_MONEY
    body = PaymentFailure
    slots = (MANAGER,)
    has_blank = False
    is_correctable = False
    takes_files = True
    rule = Rule(desk.failure, check=desk.check_not_overdrawn)

    def void_slots(self, record: Record) -> Sequence[SignatureSlot]:
        return (MANAGER, WITNESS)

    def on_effect(self, record: Record) -> None:
        notices.raise_exception("payment_failed", _with_sum_and_reason(record), record=record)


def _with_sum_and_reason(record: Record) -> str:
    currency = cast(Currency, record.currency)
    return f"{record.summary}, {currency} {currency.show(record.amount or 0)}: {record.reason}"


def _naming_link(record: Record) -> SubmissionLink:
    return cast(DeskFormType, record_type_of(record)).correction_link(record, NAME_THE_PLAYER)


for _type in (CashOutType, DeskBuyInType, CurrencyExchangeType):
    NAMING_LINKS[_type.code] = _naming_link
