"""The kinds of incident, no-spin and procedure error. The codes are stored, and never change."""

from django.db import models

from tables.floor.models import Game, Table


class Kind(models.TextChoices):
    """The labels are in signed-off reports, which a change to one would alter."""

    IRREGULARITY = "irregularity", "Irregularity"
    APPROACH = "approach", "Approach to staff"
    CHEATING = "cheating", "Suspected cheating"
    CONDUCT = "conduct", "Disorderly conduct"
    OBSERVATION = "observation", "Observation"
    NO_SPIN = "no_spin", "No-spin"
    RESHUFFLE = "reshuffle", "Reshuffle on request"
    DEALER_ERROR = "dealer_error", "Procedure error"
    MEDIA = "media", "Call from the media"
    EMERGENCY = "emergency", "Emergency"
    OWN = "own", "One of the house’s own"


# The kinds that `report_incident` takes. Each of the others has an operation of its own.
FREE_TEXT_KINDS = (
    *(Kind.IRREGULARITY, Kind.APPROACH, Kind.CHEATING, Kind.CONDUCT, Kind.OBSERVATION),
    *(Kind.MEDIA, Kind.EMERGENCY),
)


class Cause(models.TextChoices):
    BALL_OUT = "ball_out", "The ball left the wheel"
    SHORT_SPIN = "short_spin", "Fewer than three turns"
    SAME_WAY = "same_way", "Ball and wheel went the same way"
    WHEEL_STOPPED = "wheel_stopped", "The wheel stopped first"
    BALL_STUCK = "ball_stuck", "The ball hung on the rim"
    OBJECT = "object", "Something fell into the wheel"
    LIGHTS = "lights", "The lights went out"
    OTHER = "other", "Another cause"


class Error(models.TextChoices):
    NO_CUT = "no_cut", "Shuffled cards were not cut"
    NO_BURN = "no_burn", "No cards burnt from a new shoe"
    EMPTY_BOX = "empty_box", "Dealt to a box with no bet"
    NO_INSURANCE = "no_insurance", "Showed an ace and offered no insurance"
    EARLY_DOUBLE = "early_double", "Dealt a double before its stake was down"
    CAPPED_DOUBLE = "capped_double", "Let a double be stacked on the first bet"
    STAKE_MISPLACED = "stake_misplaced", "Left a double or split stake out of place"
    CARD_NOT_OFFSET = "card_not_offset", "Laid a double card in line with the hand"
    STAND_OFF = "stand_off", "Passed a stand-off without calling it"
    CARDS_FIRST = "cards_first", "Cleared the cards, then paid"
    HAND_AGAINST_HAND = "hand_against_hand", "Paid one of a player’s hands from the other"
    CHIPS_WITH_CARDS = "chips_with_cards", "Took chips and cards in one hand"
    CHANGE_IN_BOX = "change_in_box", "Put change down in a betting box"
    NOT_HEELED = "not_heeled", "Left a bet of mixed values unheeled"
    COLOUR_UNMARKED = "colour_unmarked", "Passed out a colour before marking it"
    LATE_CALL = "late_call", "Called “no more bets” late, or not at all"
    WRONG_NUMBER = "wrong_number", "Cleared the wrong number"
    PAYING_ORDER = "paying_order", "Paid the bets out of order"
    PAYOUT_HIDDEN = "payout_hidden", "Hid a payout from the inspector’s view"
    CHANGE_UNCALLED = "change_uncalled", "Gave change without the inspector’s word"
    MAXIMUM = "maximum", "Did not check a large bet against the maximum"
    LOOKED_AWAY = "looked_away", "Let attention wander from the game"
    TURNED_AWAY = "turned_away", "Turned from a game in play"
    NO_PIT_BOSS = "no_pit_boss", "Did not call the pit boss to trouble"
    CLEAN_HANDS = "clean_hands", "Did not show clean hands"
    OTHER = "other", "Another error"
    OWN = "own", "One of the house’s own"


_AT_BLACKJACK = {
    *(Error.NO_BURN, Error.NO_INSURANCE, Error.EARLY_DOUBLE, Error.CAPPED_DOUBLE),
    *(Error.STAKE_MISPLACED, Error.CARD_NOT_OFFSET),
}
_AT_CARDS = {
    *(Error.NO_CUT, Error.EMPTY_BOX, Error.STAND_OFF, Error.CARDS_FIRST, Error.HAND_AGAINST_HAND),
    *(Error.CHIPS_WITH_CARDS, Error.CHANGE_IN_BOX, Error.NOT_HEELED),
}
_AT_ROULETTE = {
    *(Error.COLOUR_UNMARKED, Error.LATE_CALL, Error.WRONG_NUMBER),
    *(Error.PAYING_ORDER, Error.PAYOUT_HIDDEN),
}


def errors_at(table: Table) -> list[Error]:
    """The errors that can be made at this table's game."""
    impossible = set() if table.packs else _AT_CARDS | _AT_BLACKJACK
    if table.game == Game.ROULETTE:
        impossible |= _AT_BLACKJACK | (_AT_CARDS - {Error.NO_CUT})
    else:
        impossible |= _AT_ROULETTE
    return [error for error in Error if error not in {*impossible, Error.OWN}]
