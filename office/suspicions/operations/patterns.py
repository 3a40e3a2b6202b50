"""Alerts for the ways in which money is often laundered. They go to compliance, not to the desk."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import date, timedelta
from fractions import Fraction

from django.db.models import Q
from django.dispatch import receiver

from casino.house import rows
from casino.house.models import Player
from casino.house.roles import CASINO_MANAGERS, COMPLIANCE
from casino.records import journal, notices
from casino.records.levels import CASH_PATTERN
from casino.records.models import Notice, Record
from casino.records.players import entry_ids
from casino.rules import money
from office.suspicions.queries import officers
from tables.floor.models import Seat
from tables.players.cash_rules import Action, CashMovement, Rate, Rule, Window
from tables.players.operations.cash_log import cash_logged
from tables.players.queries.cash import CashDay
from tables.players.queries.rules import DailyRates, ThresholdHistory
from tables.players.queries.sums import CASH_OUT, sums_of
from tables.welfare.queries import linked_to
from tables.wins.queries import is_confirmed

# How far back sums are looked at, and for how long one alert stands for any like it.
WEEK = timedelta(days=7)
PLAY_WITHIN, LEAST_PLAY = timedelta(hours=24), timedelta(minutes=10)
JUST_UNDER = Fraction(9, 10)
# So many sums just under a rule's figure are a pattern.
REPEATS = {Action.REPORT: 2, Action.IDENTIFY: 3, Action.LOG: 3}


@receiver(cash_logged)
def look_for_patterns(*, record: Record, lines: Sequence[CashDay], **_: object) -> None:
    """A correction is no new sum."""
    if record.is_correction:
        return
    for line in lines:
        for moved in (each for each in line.movements if each.record_id == record.pk):
            if record.form == CASH_OUT:
                _check_play(record, line)
            if moved.is_out and moved.method:
                _check_cash_in(record, line)
            _check_just_under(record, line, moved)


def _check_play(record: Record, line: CashDay) -> None:
    """A day's cash-outs that reach the log, with no play noted in the day before."""
    paid, figure = sum(each.amount for each in line.movements if each.is_out), line.thresholds.log_from
    if not figure or paid < figure:
        return
    since, player = record.happened_at - PLAY_WITHIN, rows.by_key(Player, line.person.id)
    seats = Seat.objects.filter(
        player__in=entry_ids(player), since__range=(since - PLAY_WITHIN, record.happened_at)
    )
    stays = [each for each in seats if each.stage != Seat.Stage.EMPTY and each.until >= since]
    # Nobody knows how long a stay lasted that was never rated.
    played = sum(
        (s.until - s.since if s.stage == Seat.Stage.RATED else LEAST_PLAY for s in stays), timedelta(0)
    )
    if played < LEAST_PLAY and not is_confirmed(player, since):
        little = "hardly any" if stays else "no"
        text = f"has been paid {line.currency} {line.currency.show(paid)}, with {little} play noted"
        _alert(record, line, "no-play", f"{text} in the 24 hours before")


def _check_cash_in(record: Record, line: CashDay) -> None:
    """A day's payments by transfer or the like, and the week's cash in, that each reach the log."""
    if not (figure := line.thresholds.log_from) or line.other_out < figure:
        return
    history, currency = ThresholdHistory(), line.currency
    in_cash = Rule(Action.LOG, figure, currency, Window.DAY)
    rates = DailyRates(history, line.day - WEEK, line.day)
    sums = [each for each in _in_the_week([line.person.id], line.day, history) if not each.is_out]
    brought = money.rounded(Fraction(sum(in_cash.worth(each, rates.on(each.day)) or 0 for each in sums)))
    if brought >= figure:
        text = f"has brought {currency} {currency.show(brought)} in cash within a week"
        _alert(
            record,
            line,
            "transfer",
            f"{text}, and been paid {currency.show(line.other_out)} by another method",
        )


def _check_just_under(record: Record, line: CashDay, moved: CashMovement) -> None:
    """Single sums, or days' totals, within a tenth of a figure. Players on one bankroll count as one."""
    history = ThresholdHistory()
    rates = DailyRates(history, line.day - WEEK, line.day)
    today = [each for each in line.movements if each.is_out == moved.is_out]
    rules = [*line.thresholds.rules, *history.added_on(line.day)]
    for rule in sorted(rules, key=lambda each: REPEATS[each.action]):
        if not any(_is_just_under(rule, some, rates.on(line.day)) for some in ([moved], today)):
            continue
        mains = [line.person.id, *(each.pk for each in linked_to(line.person.id))]
        sums = [each for each in _in_the_week(mains, line.day, history) if each.is_out == moved.is_out]
        by_day = defaultdict(list)
        for each in sums:
            by_day[each.player_id, each.day].append(each)
        times = max(
            sum(_is_just_under(rule, some, rates.on(some[0].day)) for some in groups)
            for groups in ([[each] for each in sums], by_day.values())
        )
        if times >= REPEATS[rule.action]:
            who = ", with those on their bankroll," if mains[1:] else ""
            figure = f"{rule.currency} {rule.currency.face(rule.figure)}"
            _alert(
                record,
                line,
                "just-under",
                f"has{who} stopped just under {figure} on {times} occasions within a week",
            )
            return


def _is_just_under(rule: Rule, sums: Sequence[CashMovement], rate: Rate) -> bool:
    total = Fraction(sum(rule.worth(each, rate) or 0 for each in sums))
    return JUST_UNDER * rule.figure <= total and not rule.is_reached_by(total)


def _in_the_week(mains: Sequence[int], last: date, history: ThresholdHistory) -> list[CashMovement]:
    entries = Player.objects.filter(Q(pk__in=mains) | Q(merged_into__in=mains)).values_list("pk", flat=True)
    return sums_of(Q(player__in=list(entries), cash_day__gt=last - WEEK, cash_day__lte=last), history)


def _alert(record: Record, line: CashDay, pattern: str, text: str) -> None:
    """The casino manager stands in where there is no compliance officer."""
    about, now = f"player-{line.person.id}-{pattern}", journal.current().now
    if not Notice.objects.filter(kind=CASH_PATTERN, about=about, at__range=(now - WEEK, now)).exists():
        to = COMPLIANCE if officers() else CASINO_MANAGERS
        notices.alert(CASH_PATTERN, f"{line.person} {text}.", to=to, record=record, about=about)
