"""Keeping the book of players: adding, renaming, merging and barring."""

from datetime import date, datetime

from django.db.models import Q

from casino.house.models import Player, entries_of
from casino.house.queries import clock_day, require
from casino.house.roles import MANAGERS, PIT_LEADERS
from casino.records import journal, player_names, players
from casino.records.issuing import RecordScope, issue, require_reason
from casino.records.models import Record
from casino.records.operations import OperationContext, Pin, Signer, operation
from casino.records.players import NewPlayer, Someone
from casino.refusals import Invalid, Refused
from tables.floor.queries import furthest_shift
from tables.players import bars, flags
from tables.players.history import note
from tables.players.models import Bar, ExclusionVoid, Merge
from tables.players.record_types import ExclusionVoidType
from tables.players.roles import BOOK_KEEPERS


@operation(BOOK_KEEPERS)
def add_player(ctx: OperationContext, *, name: str = "", card: str = "", description: str = "") -> Player:
    columns = players.columns_for(NewPlayer(name, card, description), field="name")
    _check_card_is_free(columns["card"])
    return players.add(columns)


@operation(BOOK_KEEPERS, pin=Pin.RECENT)
def change_player(
    ctx: OperationContext,
    *,
    player: Player,
    name: str | None = None,
    card: str | None = None,
    description: str | None = None,
) -> Player:
    """What is left out stays as it is."""
    wanted = NewPlayer(
        player.name if name is None else name,
        (player.card or "") if card is None else card,
        player.description if description is None else description,
    )
    columns = players.columns_for(wanted, field="name")
    changed = [part for part in ("name", "card", "description") if columns[part] != getattr(player, part)]
    if "card" in changed:
        _check_card_is_free(columns["card"])
    if changed:
        said = [f"{part.capitalize()} was “{getattr(player, part) or ''}”." for part in changed]
        note(player, " ".join(said).replace("“”", "blank"))
        barred, known_as = players.warning(player, ctx.now), player.name or player.description
        journal.put(player, **columns)
        if barred and changed != ["description"]:
            players.alert(bars.BAR_CHANGED, f"{barred} {ctx.by} has changed that entry to {player}.")
        if known_as != (player.name or player.description):
            players.alert_to_barred_namesakes(player)
    return player


def _check_card_is_free(card: str | None) -> None:
    if card and (holder := Player.objects.filter(card=card).first()):
        raise Invalid(f"That card is in the book as {holder}. If it is one person, merge them.", field="card")


@operation(PIT_LEADERS, pin=Pin.EACH_TIME)
def merge_players(ctx: OperationContext, *, player: Player, into: Player, reason: str = "") -> Player:
    """Count one entry, and any merged into it, as another. No form is rewritten."""
    if player.main_id == into.main_id:
        raise Refused(f"{player} and {into} are already one person. Choose someone else.", field="into")
    player, into = player.main, into.main
    note(player, f"{player} merged into {into}. {reason}")
    journal.add(Merge(player=player, into=into))
    _regroup(entries_of(player.pk, "pk") | entries_of(into.pk, "pk"))
    return into


@operation(PIT_LEADERS, pin=Pin.EACH_TIME)
def undo_merge(ctx: OperationContext, *, player: Player, reason: str) -> Player:
    """The entry takes back the forms that name it, its own bar and identity, and those merged into it."""
    require_reason(reason)
    merge = Merge.objects.filter(player=player, stands=True).first()
    if merge is None:
        raise Refused(f"{player} is not merged into anyone.")
    text = f"{player} is not {merge.into}: the merge is undone. {reason}"
    for each in (player, player.main):
        note(each, text)
    journal.put(merge, stands=False)
    bar, both = players.bar_on(player, ctx.now), (player.pk, player.main_id)
    _regroup(entries_of(player.main_id, "pk"))
    for each in Player.objects.filter(pk__in=both) if bar else []:
        if not players.bar_on(each, ctx.now):
            players.alert(bars.BAR_CHANGED, f"{each} is no longer {bar.lower()}, as {ctx.by} undid a merge.")
    return Player.objects.get(pk=player.pk)


def _regroup(chosen: Q) -> None:
    entries = Player.objects.filter(chosen).in_bulk()
    into = dict(Merge.objects.filter(player__in=entries, stands=True).values_list("player", "into"))
    for entry in entries.values():
        main = entry.pk
        while main in into:
            main = into[main]
        if main != entry.main_id:
            note(entry, "")
            journal.put(entry, merged_into=None if main == entry.pk else entries[main])
    for main in {entry.main_id for entry in entries.values()}:
        bars.spread(main)
    flags.review(Q(player__in=list(entries)))


@operation(PIT_LEADERS, pin=Pin.EACH_TIME)
def bar_player(
    ctx: OperationContext, *, player: Someone, kind: str, reason: str, until: date | None = None
) -> Player:
    require_reason(reason)
    if kind not in Player.Bar.values:
        raise Invalid("A player is barred or self-excluded.", field="kind")
    if until and until < clock_day(ctx.now):
        raise Invalid("That day has passed. Give the bar's last day, or none.", field="until")
    barred = players.named(player)
    bar = journal.add(Bar(player=barred, kind=kind, until=until))
    note(barred, f"{bar}. {reason}")
    bars.spread(barred.main_id)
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
    note(player, f"No longer barred. {reason}")
    for bar in Bar.objects.filter(entries_of(player.main_id), kind=Player.Bar.BARRED, stands=True):
        journal.put(bar, stands=False)
    bars.spread(player.main_id)
    return Player.objects.get(pk=player.pk)


def check_liftable(player: Player, now: datetime) -> None:
    if bars.in_force(player, now).filter(kind=Player.Bar.BARRED).exists():
        return
    if excluded := bars.exclusions(player, now):
        raise Refused(
            f"{bars.in_words(player, excluded[0])}. A self-exclusion runs its term. "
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
    if not (found := bars.exclusions(player, now)):
        raise Refused(f"{player} is not self-excluded.")
    return found
