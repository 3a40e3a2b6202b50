"""Barring a player, lifting a bar, and voiding a self-exclusion that was entered in error."""

from datetime import date, datetime

from django.db.models import Q

from casino.house.models import Player, entries_of
from casino.house.queries import clock_day, require
from casino.house.roles import MANAGERS, PIT_LEADERS
from casino.records import journal, player_names, players
from casino.records.issuing import RecordScope, issue, require_reason
from casino.records.models import Record
from casino.records.operations import OperationContext, Pin, Signer, operation
from casino.records.players import Someone
from casino.refusals import Invalid, Refused
from tables.floor.queries.periods import furthest_shift
from tables.players.models import Bar, ExclusionVoid
from tables.players.operations.book import add_to_history, spread_bar
from tables.players.queries.people import bars_in_force, describe_bar, exclusions_in_force
from tables.players.record_types import ExclusionVoidType


@operation(PIT_LEADERS, pin=Pin.EACH_TIME)
def bar_player(
    ctx: OperationContext, *, player: Someone, kind: str, reason: str, until: date | None = None
) -> Player:
    require_reason(reason)
    if kind not in Player.Bar.values:
        raise Invalid("Say whether the player is barred or self-excluded.", field="kind")
    if until and until < clock_day(ctx.now):
        raise Invalid("That day has passed. Give the bar's last day, or none.", field="until")
    barred = players.named(player)
    outlasts_term = kind == Player.Bar.SELF_EXCLUDED or None
    bar = journal.add(Bar(player=barred, kind=kind, until=until, outlasts_term=outlasts_term))
    add_to_history(barred, f"{bar}. {reason}")
    spread_bar(barred.main_id)
    barred = Player.objects.get(pk=barred.pk)
    others = Player.objects.exclude(entries_of(barred.main_id, "pk")).exclude(players.barred_now(ctx.now))
    for other in player_names.in_the_book(
        barred.name or barred.description, others, most=players.MOST_MATCHES
    ):
        players.alert_to_namesake(other, barred)
    return barred


@operation(MANAGERS, pin=Pin.EACH_TIME)
def lift_bar(ctx: OperationContext, *, player: Player, reason: str) -> Player:
    """A self-exclusion stays."""
    require_reason(reason)
    check_liftable(player, ctx.now)
    add_to_history(player, f"No longer barred. {reason}")
    for bar in Bar.objects.filter(entries_of(player.main_id), kind=Player.Bar.BARRED, stands=True):
        journal.put(bar, stands=False)
    spread_bar(player.main_id)
    return Player.objects.get(pk=player.pk)


def check_liftable(player: Player, now: datetime) -> None:
    if bars_in_force(player, now).filter(kind=Player.Bar.BARRED).exists():
        return
    if excluded := exclusions_in_force(player, now):
        raise Refused(
            f"{describe_bar(player, excluded[0], now)}. "
            "A self-exclusion runs its term, and ends with an interview. "
            "Only one that was entered in error is voided, by a manager and a witness."
        )
    raise Refused(f"{player} is not barred.")


@operation(MANAGERS)
def void_exclusion(
    ctx: OperationContext, *, player: Player, reason: str, signer: Signer, exclusion: Bar | None = None
) -> Record:
    """For one that was entered in error. It holds until a witness has signed too."""
    require_reason(reason)
    require(signer.staff, MANAGERS)
    standing = voidable_exclusions(player, ctx.now)
    if exclusion is None and len(standing) > 1:
        each = "; ".join(f"no. {bar.pk}, {bar}" for bar in standing)
        raise Invalid(f"{player} has more than one: {each}. Choose which.", field="exclusion")
    exclusion = exclusion or standing[0]
    if exclusion not in standing:
        raise Invalid(f"That is not a self-exclusion that {player} is under.", field="exclusion")
    return issue(
        ctx,
        ExclusionVoidType,
        RecordScope(furthest_shift()),
        summary=f"Voids the self-exclusion of {player}, as entered in error",
        body=ExclusionVoid(player=player, exclusion=exclusion),
        reason=reason,
        claim=f"exclusion-{exclusion.pk}",
        signer=signer,
    )


def voidable_exclusions(player: Player, now: datetime) -> list[Bar]:
    if not (found := exclusions_in_force(player, now)):
        raise Refused(f"{player} is not self-excluded.")
    return found


def hold_earlier_exclusions(now: datetime) -> None:
    """Those from before 0.11 that are still running now end with an interview too. It can run twice."""
    running = Q(until=None) | Q(until__gte=clock_day(now))
    earlier = Bar.objects.filter(running, kind=Player.Bar.SELF_EXCLUDED, stands=True, outlasts_term=None)
    if earlier.exists():
        with journal.writing("hold_exclusions", by=None, now=now):
            for bar in earlier.select_related("player"):
                journal.put(bar, outlasts_term=True)
                spread_bar(bar.player.main_id)
