"""Payouts that the practice casino's inspectors check at the table."""

from dataclasses import replace
from decimal import Decimal

from casino.records.operations import Signer
from office.demo.sitting import Sitting
from tables.floor.models import Game
from tables.payouts.operations import save_round
from tables.payouts.rounds import Bet, Round


def _on_17(chip: Decimal) -> Round:
    """A straight, two splits and a corner: 77 pieces."""
    bets = [Bet(bet=bet, stake=chip) for bet in ("17", "14/17", "17/20", "16/17/19/20", "31-36")]
    return Round(bets=bets, result="17", recorded=77 * chip)


def _split_eights(bet: Decimal) -> Round:
    """A doubled 21 and an 18, against 17: three times the bet."""
    return Round(bets=[Bet(stake=bet, cards="8 3 T* | 8 K")], dealer_cards="T 7", recorded=3 * bet)


# For each game with a pay table: a hand that needs it, the dealer's, and the winnings on a stake of one.
SHOWPIECES = {
    "super-sevens": (Bet(stake=Decimal(1), sevens=Decimal(1), cards="7h 7s 5"), "T 8", 51),
    "pontoon": (Bet(stake=Decimal(1), cards="7 7 7"), "A", 3),
    "caribbean-stud": (Bet(stake=Decimal(1), cards="Ah 2d 3c 4s 5h", action="raise"), "9c 9d Kh 7s 2c", 9),
    "russian-poker": (
        Bet(stake=Decimal(1), cards="Kh Qd Jc Ts 9h 9d", action="raise", bought="sixth"),
        "4s 4d 8c 5d 2c",
        16,
    ),
}


def check_a_payout(sitting: Sitting, *, wrong: bool = False) -> None:
    """When it is `wrong`, the dealer has paid a split twice, or overlooked a hand."""
    table, crew = sitting.table, sitting.crew
    least = Decimal(table.currency.plain(table.minimum))
    if table.rules in SHOWPIECES:
        bet, dealer_cards, wins = SHOWPIECES[table.rules]
        bets = [replace(bet, stake=least, sevens=bet.sevens * least)]
        played, mistaken = Round(bets=bets, dealer_cards=dealer_cards, recorded=wins * least), least
    elif table.game == Game.ROULETTE:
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
