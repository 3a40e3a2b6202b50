"""What the payout check's page sends, read into what the API takes."""

from decimal import Decimal
from typing import Any

from django.http import QueryDict
from rest_framework import serializers

from casino.house.queries import minor
from casino.refusals import Invalid
from casino.rules import money, roulette
from casino.rules.settlement import Unreadable
from casino.web.controls import error_text
from tables.payouts.queries import InForce

_TEXTS = ("result", "multipliers", "dealer_cards", "terms", "colour_available")
_SIDE_BETS = ("insurance", "sevens")
_AMOUNTS = ("recorded", "colour_value")


def read(
    shape: type[serializers.Serializer], sent: QueryDict, rules: InForce, /, **more: Any
) -> dict[str, Any]:
    data = {"table": rules.row.table.name, "bets": _bets(sent, rules), **more}
    data |= {name: sent[name] for name in _TEXTS if sent.get(name)}
    data |= {name: _amount(text, rules, name) for name in _AMOUNTS if (text := sent.get(name, "").strip())}
    given = shape(data=data)
    if not given.is_valid():
        name, detail = next(iter(given.errors.items()))
        words = error_text(detail)
        raise Invalid(words if name == "signer" else f"{given.fields[name].label}: {words}", field=name)
    return dict(given.validated_data)


def typed_bet(sent: QueryDict, rules: InForce) -> dict[str, Any]:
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


def _bets(sent: QueryDict, rules: InForce) -> list[dict[str, Any]]:
    stakes = [_amount(text, rules, "stake") for text in sent.getlist("stake")]
    if "cards" not in sent:
        return [{"bet": bet, "stake": stake} for bet, stake in zip(sent.getlist("bet"), stakes, strict=False)]
    box: dict[str, Any] = {
        name: _amount(sent.get(name, "").strip() or "0", rules, name) for name in _SIDE_BETS
    }
    box |= {"cards": sent["cards"], "even_money": "even_money" in sent}
    box |= {"action": sent.get("action", ""), "bought": ", ".join(sent.getlist("bought"))}
    return [box | {"stake": stake} for stake in stakes]


def _amount(text: str, rules: InForce, field: str) -> str:
    try:
        return f"{money.read(text, rules.conditions.number_format, decimals=rules.conditions.decimals):f}"
    except money.BadAmount as error:
        raise Invalid(str(error), field=field) from error
