"""What is known of each table's day besides its count: logged bets, ratings, and who dealt."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import NamedTuple

from casino.chance.spread import Spread
from office.analysis.models import LoggedPlay
from office.reports.figures import ONE_DAY, Span, grouped
from surveillance.audit.models import RoundLog
from tables.breaks.queries import minutes_dealt
from tables.players.queries.play import rated_play

# A table's id, and a gaming day.
Key = tuple[int, date]
RATED_PAST = 90 * ONE_DAY


class Bets(NamedTuple):
    spread: Spread
    rounds: int
    result: float


class Ratings(NamedTuple):
    spread: Spread
    bought_in: int


@dataclass
class Sources:
    bets: dict[Key, Bets] = field(default_factory=dict)
    ratings: dict[Key, Ratings] = field(default_factory=dict)
    # Each dealer's share of the day, by id.
    dealing: dict[Key, dict[int, float]] = field(default_factory=dict)


def read(span: Span) -> Sources:
    sources = Sources(ratings=_ratings(Span(span.since - RATED_PAST, span.until)), dealing=_dealing(span))
    plays = LoggedPlay.objects.filter(date__range=span.ends, log__log__stage=RoundLog.Stage.AUDITED)
    for key, own in grouped(
        plays.order_by("-rounds", "-log"), lambda play: (play.table_id, play.date)
    ).items():
        apart = _apart(own)
        spread = Spread.total(Spread(play.mean, play.variance, play.third) for play in apart)
        sources.bets[key] = Bets(
            spread, sum(play.rounds for play in apart), sum(play.result for play in apart)
        )
        rounds = sum((Counter(play.dealers) for play in apart), Counter[str]())
        if rounds and key not in sources.dealing:
            sources.dealing[key] = {int(dealer): n / rounds.total() for dealer, n in rounds.items()}
    return sources


def _apart(plays: Sequence[LoggedPlay]) -> list[LoggedPlay]:
    """Of logs that may hold the same rounds, only the first, which is the fullest and then the latest."""

    def is_clear(one: LoggedPlay, other: LoggedPlay) -> bool:
        if not (one.first_at and one.last_at and other.first_at and other.last_at):
            return False
        return one.last_at <= other.first_at or other.last_at <= one.first_at

    taken: list[LoggedPlay] = []
    for play in plays:
        if all(is_clear(play, other) for other in taken):
            taken.append(play)
    return taken


def _ratings(span: Span) -> dict[Key, Ratings]:
    """No bet swings less than an even chance, whose standard deviation is about the stake."""
    whole = [each for each in rated_play(*span.ends) if each.theoretical_win is not None]
    return {
        key: Ratings(
            Spread.total(
                Spread(each.theoretical_win or 0, (each.rounds or 0) * (each.average_bet or 0) ** 2)
                for each in own
            ),
            sum(each.bought for each in own),
        )
        for key, own in grouped(whole, lambda each: (each.table_id, each.day)).items()
    }


def _dealing(span: Span) -> dict[Key, dict[int, float]]:
    by_day = grouped(minutes_dealt(*span.ends), lambda dealt: (dealt.table, dealt.day))
    return {
        key: {dealt.staff: dealt.minutes / whole for dealt in own}
        for key, own in by_day.items()
        if (whole := sum(dealt.minutes for dealt in own))
    }
