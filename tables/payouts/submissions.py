"""Saving a checked round, and reading what the payout check's page sends into what the API takes."""

from datetime import datetime
from decimal import Decimal
from typing import Any

from django.http import QueryDict
from rest_framework import serializers

from casino.house.models import Staff
from casino.house.queries import minor
from casino.house.roles import Role, only
from casino.records.models import Record
from casino.records.operations import OperationContext
from casino.refusals import Invalid
from casino.rules import money, roulette
from casino.rules.settlement import Unreadable
from casino.web.controls import error_text
from casino.web.fields import SignerField, StaffField
from casino.web.forms import submission_key
from casino.web.submissions import Submission
from tables.payouts import operations
from tables.payouts.queries import RulesInForce
from tables.payouts.record_types import CHECKER
from tables.payouts.serializers import PayoutCheck, round_of

_TEXTS = ("result", "multipliers", "dealer_cards", "terms", "colour_available")
_SIDE_BETS = ("insurance", "sevens")
_AMOUNTS = ("recorded", "colour_value")


class SaveRoundSubmission(Submission):
    """Check one player's bets, and keep them with the answer as a signed record."""

    path, schema_name, title = "checked-rounds", "checked-round", "Save a checked round"
    operation = operations.save_round

    class Input(PayoutCheck):
        dealer = StaffField(only(Role.DEALER), help_text="Who paid.")
        signer = SignerField(CHECKER.roles, help_text="Who checked.")
        rules = serializers.IntegerField(
            required=False,
            help_text="`rules` from a check's answer, to be refused if they have changed since.",
        )

    def perform(self, ctx: OperationContext, data: dict[str, Any]) -> Record:
        named = {name: data.get(name) for name in ("table", "dealer", "signer", "rules", "at")}
        return super().perform(ctx, named | {"played": round_of(data)})  # type: ignore[no-any-return]

    def submit_page(self, sent: QueryDict, rules: RulesInForce, *, by: Staff, at: datetime | None) -> Record:
        """As the check's own page sends it. `at` is when the round was played, if that is not now."""
        signer = {"staff": sent.get("signer", ""), "pin": sent.get("signer:pin", "")}
        named = {name: sent[name] for name in ("dealer", "rules") if sent.get(name)}
        data = read_round(self.serializer(), sent, rules, signer=signer, **named) | {"at": at}
        record: Record = self.submit(by=by, key=submission_key(sent.get("_key", "")), data=data)
        return record


def read_round(
    serializer_class: type[serializers.Serializer], sent: QueryDict, rules: RulesInForce, /, **more: Any
) -> dict[str, Any]:
    data = {"table": rules.row.table.name, "bets": _bets(sent, rules), **more}
    data |= {name: sent[name] for name in _TEXTS if sent.get(name)}
    data |= {name: _amount(text, rules, name) for name in _AMOUNTS if (text := sent.get(name, "").strip())}
    given = serializer_class(data=data)
    if not given.is_valid():
        name, detail = next(iter(given.errors.items()))
        words = error_text(detail)
        raise Invalid(words if name == "signer" else f"{given.fields[name].label}: {words}", field=name)
    return dict(given.validated_data)


def read_typed_bet(sent: QueryDict, rules: RulesInForce) -> dict[str, Any]:
    """A bet as the layout knows it, with its stake in minor units. With no stake, the page uses its chip."""
    if not isinstance(rules.game, roulette.Roulette):
        raise Invalid(f"{rules.row.table} no longer plays roulette. Open the page again.")
    try:
        bet = roulette.parse_bet(rules.game, sent.get("typed_bet", ""))
    except Unreadable as error:
        raise Invalid(str(error), field="typed_bet") from error
    if not (text := sent.get("typed_stake", "").strip()):
        return {"bet": bet.text, "stake": None}
    stake = minor(Decimal(_amount(text, rules, "typed_stake")), rules.currency, field="typed_stake")
    if not stake:
        raise Invalid("A stake must be more than nothing.", field="typed_stake")
    return {"bet": bet.text, "stake": stake}


def _bets(sent: QueryDict, rules: RulesInForce) -> list[dict[str, Any]]:
    stakes = [_amount(text, rules, "stake") for text in sent.getlist("stake")]
    if "cards" not in sent:
        return [{"bet": bet, "stake": stake} for bet, stake in zip(sent.getlist("bet"), stakes, strict=False)]
    box: dict[str, Any] = {
        name: _amount(sent.get(name, "").strip() or "0", rules, name) for name in _SIDE_BETS
    }
    box |= {"cards": sent["cards"], "even_money": "even_money" in sent}
    box |= {"action": sent.get("action", ""), "bought": ", ".join(sent.getlist("bought"))}
    return [box | {"stake": stake} for stake in stakes]


def _amount(text: str, rules: RulesInForce, field: str) -> str:
    try:
        return f"{money.read(text, rules.conditions.number_format, decimals=rules.conditions.decimals):f}"
    except money.BadAmount as error:
        raise Invalid(str(error), field=field) from error
