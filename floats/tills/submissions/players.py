"""What a cashier does with a player at the window."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, ClassVar, cast

from django.db.models import Q
from django.urls import reverse
from django.utils import timezone
from rest_framework import serializers

from casino.house.models import Currency, House, Player, Staff, entries_of
from casino.house.queries import show_rate
from casino.house.roles import MANAGERS
from casino.records.models import Record, Status
from casino.records.record_types import body_of
from casino.refusals import Invalid
from casino.web.fields import (
    AmountField,
    CurrencyField,
    KnownPlayerField,
    PlayerField,
    ReasonField,
    RecordField,
    SignerField,
)
from casino.web.submissions import PageOptions, Submission
from floats.ledger.queries import desk_day
from floats.rates.queries import rates_on
from floats.rates.submissions import watch_rates
from floats.tills.models import CurrencyExchange
from floats.tills.operations import deals, front_money
from floats.tills.operations.names import check_named, logging_figure
from floats.tills.queries.players import covered_debt, logged_on, recent_payments, standings
from floats.tills.queries.tills import methods_in_use
from floats.tills.serializers import OtherAmountField, TillField
from floats.tills.submissions.base import DeskSubmission, SumInput, TenderInput
from tables.players.models import DeskDeal
from tables.players.queries.cash import cash_days
from tables.players.queries.play import lately_left
from tables.players.submissions import as_choices

IN_CHIPS = "In chips or plaques"


class WindowSubmission(DeskSubmission):
    def after(self, answer: Record) -> str | None:
        """The log, if the player is now in it, where the cashier sees whether identity details are needed."""
        sums = logged_on(answer)
        if answer.status != Status.IN_EFFECT or not (sums and sums[0].player):
            return None
        theirs = entries_of(sums[0].player.main_id) & Q(cash_day=sums[0].cash_day)
        is_logged = any(row.logged for row in cash_days(theirs, desk_only=True))
        return reverse("cash-log", query={"day": str(sums[0].cash_day)}) if is_logged else None


class DealSubmission(WindowSubmission):
    needs_books = False
    may_answer_receipt = True

    class Input(TenderInput):
        player = PlayerField(
            required=False,
            help_text="Needed for an amount that goes in the cash log, or that is not paid in cash.",
        )
        means = serializers.ChoiceField(
            [(each.value, each.label) for each in deals.MEANS], label="Paid in", default=deals.CASH
        )

        def validate(self, data: dict[str, Any]) -> dict[str, Any]:
            """So that the page asks for the name and the PIN together."""
            try:
                if not (data.get("happened_at") or data.get("replaces")):
                    check_named(
                        data.get("player"),
                        data["currency"],
                        int(data["amount"].scaleb(data["currency"].decimals)),
                    )
            except Invalid as fault:
                raise serializers.ValidationError(fault.errors) from fault
            return data

    def new_page(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        currency = given["currency"]
        figure = logging_figure(currency)
        return PageOptions(
            facts=[("With no name and no PIN", f"Cash below {currency.face(figure)}")] if figure else [],
            choices={"player": as_choices(lately_left(currency))},
            omit={"means"} if methods_in_use() else set(),
        )

    def as_entered(self, record: Record) -> dict[str, Any]:
        return {
            name: value
            for name, value in super().as_entered(record).items()
            if (name, value) != ("means", DeskDeal.Means.METHOD)
        }


class CashOutSubmission(DealSubmission):
    """The cash desk pays a player for chips or plaques. Only cash is flagged in the cash log."""

    code, path, title = "cash-out", "cash-outs", "Cash-out"
    operation = deals.cash_out


class DeskBuyInSubmission(DealSubmission):
    """The cash desk sells chips or plaques, never to a self-excluded player."""

    code, path, title = "desk-buy-in", "desk-buy-ins", "Buy-in at the cash desk"
    operation = deals.desk_buy_in


class CurrencyExchangeSubmission(WindowSubmission):
    """The desk receives `amount` of `currency` in cash, and pays another currency at the signed rates."""

    code, path, title = "currency-exchange", "currency-exchanges", "Currency exchange"
    operation = deals.exchange_currency
    acts_on = (watch_rates,)

    class Input(SumInput):
        amount = AmountField(label="Received")
        paid_in = CurrencyField(required=False, help_text="By default, the reporting currency.")
        player = PlayerField(required=False, help_text="Needed for an amount that goes in the cash log.")
        paid = OtherAmountField(
            label="Paid, if rounded down",
            required=False,
            help_text="In the other currency, by less than its smallest note.",
        )
        till = TillField(required=False, help_text="By default your own, or else the main one.")

    usual = {"paid": None}

    def new_page(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        received, today, reporting = (
            given["currency"],
            desk_day(timezone.now()),
            House.get().reporting_currency,
        )
        others = sorted((c for c in Currency.objects.all() if c != received), key=lambda c: c != reporting)
        signed = {each: rates_on(today, each) for each in (received, *others) if each != reporting}
        facts = [
            (
                f"One {each}",
                f"{reporting} {show_rate(rates.buy if each == received else rates.sell)}"
                if rates
                else "No rates are signed",
            )
            for each, rates in signed.items()
        ]
        return PageOptions(
            heading=f"Currency exchange · {received} received",
            facts=facts,
            choices={"paid_in": [(each.code, each.code) for each in others]},
            initial={"paid_in": others[0].code} if others else {},
            needed={"paid_in"},
            folded={"paid"},
        )

    def as_entered(self, record: Record) -> dict[str, Any]:
        """What was paid is worked out again at the same rates, unless it had been rounded."""
        was, currency = body_of(record, CurrencyExchange), cast(Currency, record.currency)
        due = deals.due_for(record.amount or 0, currency, was.currency, was.bought_at, was.sold_at)
        paid = None if was.paid == due else was.currency.plain(was.paid)
        return super().as_entered(record) | {"paid_in": was.currency.code, "paid": paid}


class DepositSubmission(WindowSubmission):
    """A player leaves cash, chips or a payment with the house."""

    code, path, title = "front-money-deposit", "front-money-deposits", "Deposit of front money"
    operation = front_money.deposit_front_money

    class Input(TenderInput):
        player = PlayerField()
        in_chips = serializers.BooleanField(label=IN_CHIPS, required=False)


class FromTheirBalance(WindowSubmission):
    """Its page starts from a player who has such a balance."""

    subject = ("player", "currency")
    # The column of their standing that it draws on.
    balance: ClassVar[str]

    class Input(TenderInput):
        player = KnownPlayerField()
        in_chips = serializers.BooleanField(label=IN_CHIPS, required=False)

    def subjects(self, name: str) -> Sequence[tuple[Any, str]] | None:
        if name != "player":
            return None
        return as_choices(
            list(dict.fromkeys(each.player for each in standings() if getattr(each, self.balance)))
        )

    def new_page(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        return _standing_page(given["player"], given["currency"])


def _standing_page(player: Player, currency: Currency) -> PageOptions:
    held, owed = next(((s.front_money, s.owed) for s in standings(player) if s.currency == currency), (0, 0))
    facts = [("Front money", f"{currency} {currency.show(held)}")]
    return PageOptions(
        facts=facts + ([("Owes", f"{currency} {currency.show(owed)}")] if owed else []),
        player=player,
        currency=currency,
    )


class WithdrawalSubmission(FromTheirBalance):
    """A player draws on their front money, in cash, in chips or by a method. It never goes below zero."""

    code, path, title = "front-money-withdrawal", "front-money-withdrawals", "Withdrawal of front money"
    operation = front_money.withdraw_front_money
    balance = "front_money"


class RepaymentSubmission(FromTheirBalance):
    """A player pays what they owe for a payment that failed."""

    code, path, title = "debt-repayment", "debt-repayments", "Repayment"
    operation = front_money.repay_debt
    balance = "owed"


class DebtSubmission(FromTheirBalance):
    """It settles a debt, and no money crosses the desk."""

    button = "Go on to sign"
    balance = "owed"
    carried = ()
    on_paper = False

    class Input(serializers.Serializer):
        player = KnownPlayerField()
        currency = CurrencyField()
        amount = AmountField()

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        return _standing_page(given["player"], given["currency"])


class SetOffSubmission(DebtSubmission):
    """What a player owes is paid out of their front money. A manager signs."""

    code, path, title = "debt-set-off", "debt-set-offs", "Pay a debt from front money"
    operation = front_money.set_off_debt

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        player, currency = given["player"], given["currency"]
        covered = sum(covered_debt(player, currency).values())
        initial = {"amount": currency.plain(covered)} if covered else {}
        return replace(super().page_options(staff, given), initial=initial)


class WriteOffSubmission(DebtSubmission):
    """A manager and a witness give up what a player owes."""

    code, path, title = "debt-write-off", "debt-write-offs", "Write off a debt"
    operation = front_money.write_off_debt

    class Input(DebtSubmission.Input):
        reason = ReasonField()


class BroughtForwardSubmission(DeskSubmission):
    """Front money that the house already held at its opening balance. No money moves."""

    code, path, title = "front-money-held", "front-money-held", "Front money held at the opening"
    button = "Go on to sign"
    operation = front_money.bring_front_money_forward
    on_paper = False

    class Input(SumInput):
        player = PlayerField()

    def new_page(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        return PageOptions(
            warnings=["Only for money that the opening balance has counted. For more, take a deposit."]
        )


class PaymentFailureSubmission(Submission):
    """A player's payment by a method has failed, as a cheque may. They owe it, and no chips move."""

    code, path, title, button = "payment-failure", "payment-failures", "Failed payment", "Sign it"
    operation = front_money.fail_payment
    subject = ("payment",)
    acts_on = ()

    class Input(serializers.Serializer):
        payment = RecordField(help_text="The buy-in, deposit or repayment.")
        reason = ReasonField(label="What the provider says")
        signer = SignerField(MANAGERS, label="Manager")

    def subjects(self, name: str) -> Sequence[tuple[Any, str]]:
        return [(p.record_id, f"{p.method} {p.reference}, on {p.record}") for p in recent_payments()]

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        record, paid = given["payment"], front_money.check_may_fail(given["payment"])
        amount = f"{record.currency} {record.currency.show(record.amount)}"
        facts = [("Was", record.summary), ("Amount", amount), ("Reference", paid.reference)]
        return PageOptions(heading=f"{record} has failed", facts=facts)
