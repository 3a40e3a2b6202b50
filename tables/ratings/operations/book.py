"""Keeping the book of players: adding, renaming, merging and barring."""

from datetime import date

from django.db.models import Q

from casino.house.models import Player
from casino.house.models.days import long_date
from casino.house.models.players import entries_of
from casino.house.queries import clock_day
from casino.house.roles import MANAGERS, PIT_LEADERS
from casino.records import journal, players
from casino.records.acts import Act, operation
from casino.records.issuing import require_reason
from casino.records.players import NewPlayer, Someone
from casino.refusals import Invalid, Refused
from tables.floor import seats
from tables.ratings import flags
from tables.ratings.models import Bar, Merge, PlayerChange
from tables.ratings.roles import BOOK_KEEPERS


def note(player: Player, text: str) -> None:
    """Call it before the change. With no text it is kept only for finished reports."""
    entry = journal.current()
    journal.add(
        PlayerChange(
            player=player,
            at=entry.now,
            by_name=str(entry.by),
            text=text.strip(),
            was_called=str(player),
            was_merged_into_id=player.merged_into_id,
        )
    )


@operation(BOOK_KEEPERS)
def add_player(act: Act, *, name: str = "", card: str = "", description: str = "") -> Player:
    columns = players.columns_for(NewPlayer(name, card, description), field="name")
    _check_card_is_free(columns["card"])
    return journal.add(Player(**columns))


@operation(BOOK_KEEPERS)
def change_player(
    act: Act,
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
        journal.put(player, **columns)
    return player


def _check_card_is_free(card: str | None) -> None:
    if card and (holder := Player.objects.filter(card=card).first()):
        raise Invalid(f"That card is in the book as {holder}. If it is one person, merge them.", field="card")


@operation(PIT_LEADERS)
def merge_players(act: Act, *, player: Player, into: Player, reason: str = "") -> Player:
    """Count one entry, and any merged into it, as another. No form is rewritten."""
    if player.main_id == into.main_id:
        raise Refused(f"{player} and {into} are already one person. Choose someone else.", field="into")
    player, into = player.main, into.main
    note(player, f"{player} merged into {into}. {reason}")
    journal.add(Merge(player=player, into=into))
    _regroup(entries_of(player.pk, "pk") | entries_of(into.pk, "pk"))
    return into


@operation(PIT_LEADERS)
def undo_merge(act: Act, *, player: Player, reason: str) -> Player:
    """The entry takes back the forms that name it, its own bar and identity, and those merged into it."""
    require_reason(reason)
    merge = Merge.objects.filter(player=player, stands=True).first()
    if merge is None:
        raise Refused(f"{player} is not merged into anyone.")
    text = f"{player} is not {merge.into}: the merge is undone. {reason}"
    for each in (player, player.main):
        note(each, text)
    journal.put(merge, stands=False)
    _regroup(entries_of(player.main_id, "pk"))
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
        _spread_bars(main)
    flags.review(Q(player__in=list(entries)))


@operation(PIT_LEADERS)
def bar_player(act: Act, *, player: Someone, kind: str, reason: str, until: date | None = None) -> Player:
    require_reason(reason)
    if kind not in Player.Bar.values:
        raise Invalid("A player is barred or self-excluded.", field="kind")
    if until and until < clock_day(act.now):
        raise Invalid("That day has passed. Give the bar's last day, or none.", field="until")
    barred = players.named(player)
    length = f"until {long_date(until)}" if until else "with no end"
    note(barred, f"{Player.Bar(kind).label} {length}. {reason}")
    journal.add(Bar(player=barred, kind=kind, until=until))
    _spread_bars(barred.main_id)
    return Player.objects.get(pk=barred.pk)


@operation(MANAGERS)
def lift_bar(act: Act, *, player: Player, reason: str) -> Player:
    require_reason(reason)
    if not player.bar:
        raise Refused(f"{player} is not barred.")
    note(player, f"No longer {Player.Bar(player.bar).label.lower()}. {reason}")
    for bar in Bar.objects.filter(entries_of(player.main_id), stands=True):
        journal.put(bar, stands=False)
    _spread_bars(player.main_id)
    return Player.objects.get(pk=player.pk)


def _spread_bars(main: int) -> None:
    """Every entry of a person carries their longest bar, so that a warning needs no second look."""
    bars = Bar.objects.filter(entries_of(main), stands=True)
    longest = max(bars, key=lambda bar: (bar.until or date.max, bar.pk), default=None)
    kind, until = (longest.kind, longest.until) if longest else ("", None)
    for entry in Player.objects.filter(entries_of(main, "pk")):
        if (entry.bar, entry.bar_until) != (kind, until):
            journal.put(entry, bar=kind, bar_until=until)
    for seat in seats.taken().filter(entries_of(main)):
        players.named(seat.player, at=seat.table)
