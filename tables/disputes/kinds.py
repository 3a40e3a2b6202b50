"""What disputes are about, and which of them can arise at each game."""

from django.db import models

from tables.floor.models import Game


class Kind(models.TextChoices):
    NOT_PAID = "not_paid", "Not paid"
    UNDERPAID = "underpaid", "Paid too little"
    WHOSE_BET = "whose_bet", "Two players claim one bet"
    MISPLACED = "misplaced", "Where a bet was placed"
    CARD_CALL = "card_call", "Whether a card was called"
    OTHERS_BOX = "others_box", "Calling on another's box"
    HAND_READ = "hand_read", "How a hand was read"
    PLAY_TAKEN = "play_taken", "Fold, raise or exchange mistaken"
    MISDEAL = "misdeal", "Misdeal or exposed card"
    RESULT = "result", "The result that was called"
    CHANGE = "change", "Wrong change"
    PACE = "pace", "Game too slow or too fast"
    DEALER = "dealer", "Wants another dealer"
    INSULT = "insult", "Felt insulted"
    OTHER = "other", "Something else"


# The rules can answer these.
ABOUT_A_PAYOUT = frozenset({Kind.NOT_PAID, Kind.UNDERPAID, Kind.HAND_READ})
# These have a second player, who is heard too.
BETWEEN_PLAYERS = frozenset({Kind.WHOSE_BET, Kind.OTHERS_BOX})

_DRAWING = (Kind.CARD_CALL, Kind.OTHERS_BOX)
_POKER = (Kind.HAND_READ, Kind.PLAY_TAKEN, Kind.MISDEAL)
_OWN: dict[str, tuple[Kind, ...]] = {
    Game.ROULETTE: (Kind.MISPLACED,),
    Game.BLACKJACK: _DRAWING,
    Game.PONTOON: _DRAWING,
    Game.CARIBBEAN_STUD: _POKER,
    Game.RUSSIAN_POKER: _POKER,
}


def kinds_at(game: str) -> list[Kind]:
    own = _OWN.get(game, (Kind.MISPLACED, Kind.RESULT, Kind.MISDEAL))
    anywhere = (Kind.CHANGE, Kind.PACE, Kind.DEALER, Kind.INSULT, Kind.OTHER)
    return [Kind.NOT_PAID, Kind.UNDERPAID, Kind.WHOSE_BET, *own, *anywhere]
