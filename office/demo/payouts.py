"""Payouts that the practice casino's inspectors check at the table."""

from dataclasses import replace
from decimal import Decimal

from casino.records.acts import Signer
from office.demo.sitting import Sitting
from tables.floor.models import Game
from tables.payouts.checking import Bet, Round
from tables.payouts.operations import save_round


def _on_17(chip: Decimal) -> Round:
    """A straight, two splits and a corner: 77 pieces."""
    bets = [Bet(bet=bet, stake=chip) for bet in ("17", "14/17", "17/20", "16/17/19/20", "31-36")]
    return Round(bets=bets, result="17", recorded=77 * chip)


def _split_eights(bet: Decimal) -> Round:
    """A doubled 21 and an 18, against 17: three times the bet."""
    return Round(bets=[Bet(stake=bet, cards="8 3 T* | 8 K")], dealer_cards="T 7", recorded=3 * bet)


def check_a_payout(sitting: Sitting, *, wrong: bool = False) -> None:
    """When it is `wrong`, the dealer has paid a split twice, or overlooked a hand."""
    table, crew = sitting.table, sitting.crew
    least = Decimal(table.currency.plain(table.minimum))
    if table.game == Game.ROULETTE:
        played, mistaken = _on_17(5 * least), 94 * 5 * least
    elif table.game == Game.BLACKJACK:
        played, mistaken = _split_eights(2 * least), 4 * least
    else:
        return
    save_round(
        sitting.hands.act(crew.inspector),
        table=table,
        played=replace(played, recorded=mistaken) if wrong else played,
        dealer=crew.dealer,
        signer=Signer(crew.inspector),
    )
