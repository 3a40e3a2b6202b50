"""What a split is worth."""

from collections import defaultdict

from casino.rules.blackjack.dealer import Cards, with_card
from casino.rules.blackjack.game import MAX_HANDS
from casino.rules.blackjack.hands import count
from casino.rules.blackjack.strategy import DOUBLE, STAND, Player, Worth


def split_once(player: Player, value: int, hands: int = 2) -> float:
    """The mean of one split, when `hands` cards of the pair's value are out of the shoe."""
    aside = (value,) * (hands - 1)
    mean = 0.0
    for second, chance in player.draws((value, *aside)):
        cards = with_card((value,), second)
        mean += chance * (player.worth(STAND, cards, aside) if value == 1 else player.play(cards, aside)).mean
    return 2 * mean


def split(player: Player, value: int) -> Worth:
    """Splits again whenever it may. Each further split gains what it is worth over playing the pair."""
    chances = _numbers_of_hands(player, value)
    mean = split_once(player, value)
    for hands in range(3, max(chances) + 1):
        reached = sum(chance for number, chance in chances.items() if number >= hands)
        unsplit = player.play((value, value), (value,) * (hands - 2)).mean
        mean += reached * (split_once(player, value, hands) - unsplit)
    return Worth(mean, _square(player, value, chances))


def _numbers_of_hands(player: Player, value: int) -> dict[int, float]:
    chances: dict[int, float] = defaultdict(float)

    def deal(hands: int, waiting: int, chance: float) -> None:
        if not waiting or hands == MAX_HANDS or value == 1:
            chances[hands] += chance
            return
        again = dict(player.draws((value,) * hands)).get(value, 0.0)
        if again:
            deal(hands + 1, waiting + 1, chance * again)
        deal(hands, waiting - 1, chance * (1 - again))

    deal(2, 2, 1.0)
    return chances


def _square(player: Player, value: int, numbers: dict[int, float]) -> float:
    """Split hands rise and fall with the dealer's total; given that, they are taken as independent."""
    endings = [
        (player.results(total), bets, chance) for (total, bets), chance in _endings(player, value).items()
    ]
    square = 0.0
    for final, dealt in enumerate(player.dealer.finals((value, value))):
        mean = sum(chance * bets * gains[final] for gains, bets, chance in endings)
        own = sum(chance * (bets * gains[final]) ** 2 for gains, bets, chance in endings)
        square += dealt * sum(chance * (n * own + n * (n - 1) * mean**2) for n, chance in numbers.items())
    return square


def _endings(player: Player, value: int) -> dict[tuple[int, int], float]:
    """The chance of each total and number of bets with which one split hand ends."""
    endings: dict[tuple[int, int], float] = defaultdict(float)
    draws = list(player.draws((value, value)))
    drawing: dict[tuple[Cards, int], float] = {((value,), 1): 1.0}
    while drawing:
        held, drawing = drawing, defaultdict(float)
        for (cards, bets), reached in held.items():
            for drawn, chance in draws:
                hand = with_card(cards, drawn)
                action = (
                    STAND if value == 1 or bets == 2 else player.action(count(hand), first=len(hand) == 2)
                )
                if action == STAND:
                    endings[count(hand)[0], bets] += reached * chance
                else:
                    drawing[hand, 2 if action == DOUBLE else 1] += reached * chance
    return endings
