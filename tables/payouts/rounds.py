"""One player's bets checked against a table's rules: what is due, in which chips, and whether it was paid."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import cast

from casino.house.models import Currency, Denomination
from casino.house.queries import denominations, minor
from casino.refusals import Invalid
from casino.rules import games, money, roulette, settlement
from casino.rules.blackjack import Blackjack
from casino.rules.payout import MakeUp, make_up
from casino.rules.poker import CaribbeanStud, RussianPoker
from casino.rules.settlement import Part, Settlement, Unreadable, Wager, show_odds
from tables.payouts.models import Terms, Verdict
from tables.payouts.queries import RulesInForce

MAX_BETS = 200
_ROUND_FIELDS = ("result", "multipliers", "dealer_cards")


@dataclass(frozen=True, kw_only=True)
class Bet:
    stake: Decimal
    bet: str = ""
    box: str = ""
    cards: str = ""
    insurance: Decimal = Decimal(0)
    even_money: bool = False
    sevens: Decimal = Decimal(0)
    action: str = ""
    bought: str = ""


@dataclass(frozen=True, kw_only=True)
class Round:
    """As a person or a program gives it, in major units. `recorded` is what was paid, in `terms`."""

    bets: Sequence[Bet]
    result: str = ""
    multipliers: str = ""
    dealer_cards: str = ""
    recorded: Decimal | None = None
    terms: str = Terms.PAID
    colour_value: Decimal | None = None
    colour_available: int | None = None


@dataclass(frozen=True)
class Answer:
    """What the rules make of a round. Amounts are in minor units."""

    rules: RulesInForce
    wagers: Sequence[Wager]
    settlements: Sequence[Settlement]
    # All the bets as one, with the parts in the order of paying.
    whole: Settlement
    terms: settlement.Terms
    recorded: int | None
    chips: MakeUp

    @property
    def due(self) -> int | None:
        return None if self.whole.irregular else self.whole.due(self.terms)

    @property
    def difference(self) -> int | None:
        return None if self.due is None or self.recorded is None else self.recorded - self.due

    @property
    def verdict(self) -> Verdict:
        if self.difference is None:
            return Verdict.IRREGULAR if self.whole.irregular else Verdict.SETTLED
        if not self.difference:
            return Verdict.CORRECT
        return Verdict.OVERPAID if self.difference > 0 else Verdict.UNDERPAID

    @property
    def verdict_text(self) -> str:
        if self.difference:
            return f"{self.verdict.label} by {self.rules.currency.face(abs(self.difference))}"
        return self.verdict.value.capitalize()

    @property
    def mistakes(self) -> list[str]:
        """Each usual mistake that gives just the amount that was paid."""
        if not self.difference:
            return []
        return _fitting_mistakes(self.rules, self.wagers, self.settlements, self.terms, self.difference)

    @property
    def likely_mistake(self) -> str:
        return found[0] if len(found := self.mistakes) == 1 else ""


def check(rules: RulesInForce, played: Round) -> Answer:
    if not 1 <= len(played.bets) <= MAX_BETS:
        raise Invalid(f"Give from 1 to {MAX_BETS} bets.", field="bets")
    if played.terms not in Terms.values:
        raise Invalid(f"An amount is counted as one of: {', '.join(Terms.values)}.", field="terms")
    wagers = [_wager(rules, played, bet) for bet in played.bets]
    colour = minor(played.colour_value or Decimal(0), rules.currency, field="colour_value")
    answers = games.settle_round(rules.game, wagers, rules.conditions)
    if colour and isinstance(rules.game, roulette.Roulette):
        answers = roulette.in_colour(rules.game, wagers, rules.conditions, colour) or answers
    settlements = [_readable(answer, number, len(answers)) for number, answer in enumerate(answers, 1)]
    terms, recorded = cast(settlement.Terms, str(played.terms)), _recorded(played, rules.currency)
    if recorded is not None and recorded != sum(each.due(terms) for each in settlements):
        settlements = _other_correct_payment(rules, wagers, terms, recorded) or settlements
    whole = _combined(rules, wagers, settlements)
    if max(whole.stake, whole.returned) > money.MAX_MINOR:
        most = rules.currency.face(money.MAX_MINOR)
        raise Invalid(f"The round comes to more than the largest amount, {most}.", field="bets")
    values = [chip.value for chip in chips_of(rules)]
    chips = make_up(whole.paid, values, colour_value=colour, colour_available=played.colour_available)
    if max([chips.colour_pieces, *(count for _, count in chips.pieces)]) > money.MAX_PIECES:
        raise Invalid(f"That would take over {money.MAX_PIECES:,} pieces of one value. Check the amounts.")
    return Answer(rules, wagers, settlements, whole, terms, recorded, chips)


def chips_of(rules: RulesInForce) -> list[Denomination]:
    """What the table pays in, highest first. Without a float, all the currency's chips that are in use."""
    conditions, currency = rules.conditions, rules.currency
    known = {chip.value: chip for chip in denominations(currency, Denomination.Kind.CHIP)}
    in_use = conditions.chips or tuple(value for value, chip in known.items() if chip.active)
    if not in_use and not conditions.knows_a_chip:
        return []
    # A game's own smallest chip need not be one of the currency's.
    return [
        known.get(value) or Denomination(currency=currency, kind=Denomination.Kind.CHIP, value=value)
        for value in reversed(replace(conditions, chips=in_use).paid_in.values)
    ]


def odds_in_words(part: Part) -> str:
    if part.odds > 0:
        return show_odds(part.odds)
    return "stands off" if not part.odds else "lost" if part.odds == -1 else "half lost"


def fields_of(game: games.Game) -> set[str]:
    """The fields of `Round` and `Bet` that say what was played in this game."""
    if isinstance(game, roulette.Roulette):
        return {"stake", "bet", "result"} | ({"multipliers"} if game.most_multiplied else set())
    dealt = {"stake", "box", "cards", "dealer_cards"}
    if isinstance(game, Blackjack):
        return dealt | {"insurance", "even_money"} | ({"sevens"} if game.super_sevens else set())
    if isinstance(game, RussianPoker):
        return dealt | {"action", "bought", "insurance"}
    return dealt | {"action"} if isinstance(game, CaribbeanStud) else dealt


def _wager(rules: RulesInForce, played: Round, bet: Bet) -> Wager:
    given = {name: getattr(played, name) for name in _ROUND_FIELDS} | vars(bet)
    foreign = {name: value for name, value in given.items() if name not in fields_of(rules.game)}
    if name := next((name for name, text in foreign.items() if text), ""):
        message = f"{rules.row.table} plays {rules.game.title}, which takes no “{name}”. Leave it out."
        raise Invalid(message, field=name if name in _ROUND_FIELDS else "bets")
    return Wager(
        player="the player",
        stake=minor(bet.stake, rules.currency, field="bets"),
        insurance=minor(bet.insurance, rules.currency, field="bets"),
        even_money=bet.even_money,
        sevens=minor(bet.sevens, rules.currency, field="bets"),
        action=bet.action,
        bought=bet.bought,
        bet=bet.bet,
        box=bet.box,
        cards=bet.cards,
        result=played.result,
        multipliers=played.multipliers,
        dealer_cards=played.dealer_cards,
    )


def _readable(answer: Settlement | Unreadable, number: int, of: int) -> Settlement:
    if isinstance(answer, Settlement):
        return answer
    if answer.column in _ROUND_FIELDS:
        raise Invalid(str(answer), field=answer.column)
    raise Invalid(f"Bet {number}: {answer}" if of > 1 else str(answer), field="bets")


def _other_correct_payment(
    rules: RulesInForce, wagers: Sequence[Wager], terms: settlement.Terms, recorded: int
) -> list[Settlement] | None:
    """A round paid in a colour's own pieces or, with no chip known, in whole units is correct too."""
    if not isinstance(rules.game, roulette.Roulette):
        return None
    way = roulette.in_colour if rules.conditions.knows_a_chip else roulette.in_whole_units
    answers = way(rules.game, wagers, rules.conditions) or []
    settlements = [answer for answer in answers if isinstance(answer, Settlement)]
    return settlements if sum(each.due(terms) for each in settlements) == recorded else None


def _combined(rules: RulesInForce, wagers: Sequence[Wager], settlements: Sequence[Settlement]) -> Settlement:
    stake = sum(each.stake for each in settlements)
    if fault := next((each.irregular for each in settlements if each.irregular), ""):
        return Settlement(stake=stake, played=0, irregular=fault)
    if isinstance(rules.game, roulette.Roulette):
        parts = [part for _, part in roulette.order_of_paying(rules.game, wagers, settlements)]
        parts += [part for each in settlements for part in each.parts if part.amount <= 0]
    else:
        # Boxes are paid from the dealer's right, so the last comes first.
        parts = [part for each in reversed(settlements) for part in each.parts]
    notes = (
        f"{wager.bet.capitalize()}: {note}" if wager.bet and each.played and len(wagers) > 1 else note
        for wager, each in zip(wagers, settlements, strict=True)
        for note in each.notes
    )
    played = sum(each.played for each in settlements)
    return Settlement(stake=stake, played=played, parts=tuple(parts), notes=tuple(dict.fromkeys(notes)))


def _recorded(played: Round, currency: Currency) -> int | None:
    if played.recorded is None:
        return None
    if played.terms == Terms.NET and played.recorded < 0:
        return -minor(-played.recorded, currency, field="recorded")
    return minor(played.recorded, currency, field="recorded")


def _fitting_mistakes(
    rules: RulesInForce,
    wagers: Sequence[Wager],
    settlements: Sequence[Settlement],
    terms: settlement.Terms,
    difference: int,
) -> list[str]:
    """A payout is one amount for several bets, so the mistake may be in any one of them, or in all."""
    found: list[str] = []
    for wager, each in zip(wagers, settlements, strict=True):
        case = (wager, each, each.due(terms) + difference, terms, rules.conditions)
        found += games.possible_slips(rules.game, *case)
    if len(wagers) > 1 and not found:
        found += (
            mistake
            for mistake, off in _mistakes_across_bets(rules, wagers, settlements, terms)
            if off == difference
        )
    return list(dict.fromkeys(found))


def _mistakes_across_bets(
    rules: RulesInForce, wagers: Sequence[Wager], settlements: Sequence[Settlement], terms: settlement.Terms
) -> Iterator[tuple[str, int]]:
    staked = sum(part.stake for each in settlements for part in each.parts if part.amount > 0)
    yield "The stake was counted in with the winnings.", staked
    if not isinstance(game := rules.game, roulette.Roulette) or game.drawn_from_cards:
        return
    wheel, result = roulette.wheel(game), roulette.parse_outcome(game, wagers[0].result).result
    due = sum(each.due(terms) for each in settlements)
    for step in (-1, 1) if result in wheel else ():
        beside = wheel[(wheel.index(result) + step) % len(wheel)]
        others = games.settle_round(game, [replace(w, result=beside) for w in wagers], rules.conditions)
        settled = [each for each in others if isinstance(each, Settlement)]
        if any(each.paid for each in settled):
            paid = sum(each.due(terms) for each in settled)
            yield f"Paid on the next number: {beside} (beside {result} on the wheel).", paid - due
