"""The book of players: adding, renaming and merging entries, and their identity details.

The journal records that identity details were taken or erased, but never what they are.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date, datetime
from typing import Any

from django.db.models import Max, Q
from django.dispatch import Signal

from casino.house.models import Player, Staff, entries_of, long_date
from casino.house.queries import clock_day
from casino.house.roles import MANAGERS, PIT_LEADERS
from casino.records import erasure, journal, players
from casino.records.issuing import require_reason
from casino.records.operations import OperationContext, Pin, operation
from casino.records.players import NewPlayer
from casino.refusals import Invalid, Refused
from tables.floor.queries.people import taken_seats
from tables.players.models import Bar, Identity, Merge, Photo, PlayerChange
from tables.players.operations import cash_log
from tables.players.queries.cash import first_due_for
from tables.players.queries.people import identities_of
from tables.players.roles import BOOK_KEEPERS, IDENTITY_READERS, IDENTITY_TAKERS

BAR_CHANGED = "bar_changed"
BLANK_DETAILS = {"born": None, "address": "", "tax_number": "", "occupation": "", "expires": None}
# Left out, these stay as they are.
LASTING_DETAILS = ("source_of_funds", "keep_until")
MOST_YEARS_KEPT = 10
# Sent with the `mains`, by id, of people whose entries have just been merged or parted.
regrouped = Signal()
REQUIRED_DETAILS = ("full_name", "document", "document_number")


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
        before = {part: f"“{text}”" if (text := getattr(player, part)) else "blank" for part in changed}
        add_to_history(player, " ".join(f"{part.capitalize()} was {text}." for part, text in before.items()))
        barred, known_as = players.warning(player, ctx.now), player.name or player.description
        journal.put(player, **columns)
        if barred and changed != ["description"]:
            players.alert(BAR_CHANGED, f"{barred} {ctx.by} has changed that entry to {player}.")
        if known_as != (player.name or player.description):
            players.alert_to_barred_namesakes(player)
    return player


def _check_card_is_free(card: str | None) -> None:
    if card and (holder := Player.objects.filter(card=card).first()):
        raise Invalid(f"That card is in the book as {holder}. If it is one person, merge them.", field="card")


@operation(PIT_LEADERS, pin=Pin.EACH_TIME)
def merge_players(ctx: OperationContext, *, player: Player, into: Player, reason: str = "") -> Player:
    """Count one entry, and any merged into it, as another. No record is rewritten."""
    if player.main_id == into.main_id:
        raise Refused(f"{player} and {into} are already one person. Choose someone else.", field="into")
    player, into = player.main, into.main
    add_to_history(player, f"{player} merged into {into}. {reason}")
    journal.add(Merge(player=player, into=into))
    _regroup(entries_of(player.pk, "pk") | entries_of(into.pk, "pk"))
    return into


@operation(PIT_LEADERS, pin=Pin.EACH_TIME)
def undo_merge(ctx: OperationContext, *, player: Player, reason: str) -> Player:
    """The entry takes back the records that name it, its own bar and identity, and those merged into it."""
    require_reason(reason)
    merge = Merge.objects.filter(player=player, stands=True).first()
    if merge is None:
        raise Refused(f"{player} is not merged into anyone.")
    text = f"{player} is not {merge.into}: the merge is undone. {reason}"
    for each in (player, player.main):
        add_to_history(each, text)
    journal.put(merge, stands=False)
    bar, both = players.bar_on(player, ctx.now), (player.pk, player.main_id)
    _regroup(entries_of(player.main_id, "pk"))
    for each in Player.objects.filter(pk__in=both) if bar else []:
        if not players.bar_on(each, ctx.now):
            players.alert(BAR_CHANGED, f"{each} is no longer {bar.lower()}, as {ctx.by} undid a merge.")
    return Player.objects.get(pk=player.pk)


def _regroup(chosen: Q) -> None:
    entries = Player.objects.filter(chosen).in_bulk()
    into = dict(Merge.objects.filter(player__in=entries, stands=True).values_list("player", "into"))
    for entry in entries.values():
        main = entry.pk
        while main in into:
            main = into[main]
        if main != entry.main_id:
            add_to_history(entry, "")
            journal.put(entry, merged_into=None if main == entry.pk else entries[main])
    mains = sorted({entry.main_id for entry in entries.values()})
    for main in mains:
        spread_bar(main)
    regrouped.send(None, mains=mains)
    cash_log.review_merge(list(entries))


def spread_bar(main: int) -> None:
    """Copy a person's longest bar to all their entries, so that a warning needs no further query."""
    bars = Bar.objects.filter(entries_of(main), stands=True)
    longest = max(bars, key=_length, default=Bar(kind=""))
    wanted = {"bar": longest.kind, "bar_until": longest.until, "bar_outlasts_term": longest.outlasts_term}
    for entry in Player.objects.filter(entries_of(main, "pk")):
        if any(getattr(entry, name) != value for name, value in wanted.items()):
            journal.put(entry, **wanted)
    for seat in taken_seats().filter(entries_of(main)):
        players.named(seat.player, at=seat.table)


def _length(bar: Bar) -> tuple[bool, date, int]:
    return bar.until is None or bool(bar.outlasts_term), bar.until or date.max, bar.pk


def add_to_history(player: Player, text: str) -> None:
    """Call it before the change. A line with no text is never shown: only finished reports read it."""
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


@dataclass(frozen=True)
class Details:
    # Not compared, which keeps them out of the submission's digest too: a birthday is quickly guessed.
    values: Mapping[str, Any] = field(compare=False, repr=False)


@operation(IDENTITY_TAKERS, pin=Pin.EACH_TIME)
def take_identity(ctx: OperationContext, *, player: Player, details: Details) -> Player:
    """The details replace any that this entry has."""
    check_may_take_identity(ctx.by, player)
    values = {**BLANK_DETAILS, **details.values}
    for name in REQUIRED_DETAILS:
        if not values.get(name, "").strip():
            raise Invalid("This is needed.", field=name)
    for name in Identity.FOR_A_REPORT if first_due_for(player) else ():
        if not str(values[name] or "").strip():
            raise Invalid("This is needed for the report that is due on this player.", field=name)
    for name, value in values.items():
        if isinstance(value, str) and journal.UNSTORABLE.search(value):
            raise Invalid("The text holds a control character. Type it again.", field=name)
    if values["born"] and not (values["born"].year >= 1900 and values["born"] < ctx.now.date()):
        raise Invalid("Check the year of birth.", field="born")
    _check_dates(values, player, clock_day(ctx.now))
    taken = {"taken_at": ctx.now, "taken_by": str(ctx.by)}
    _, is_new = Identity.objects.update_or_create(player=player, defaults=values | taken)
    add_to_history(player, f"Identity details {'taken' if is_new else 'changed'}.")
    return player


def _check_dates(values: Mapping[str, Any], player: Player, today: date) -> None:
    if values["expires"] and values["expires"] < today:
        raise Invalid("That document has expired. Ask for another.", field="expires")
    if "keep_until" not in values:
        return
    wanted, held = values["keep_until"], Identity.objects.filter(player=player, keep_until__gte=today).first()
    if held and held.keep_until and (wanted or date.min) < held.keep_until:
        text = f"They are kept until {long_date(held.keep_until)}, which can only be put later."
        raise Invalid(text, field="keep_until")
    if wanted and wanted.year > today.year + MOST_YEARS_KEPT:
        raise Invalid(f"Give a day within {MOST_YEARS_KEPT} years.", field="keep_until")


def check_may_take_identity(staff: Staff, player: Player) -> None:
    if not staff.holds(IDENTITY_READERS) and identities_of(player).exists():
        raise Refused(f"Identity details are already held for {player}. The cash desk can change them.")


@operation(MANAGERS, pin=Pin.EACH_TIME)
def erase_identity(ctx: OperationContext, *, player: Player, reason: str) -> Player:
    """Erase the details held under every entry of this person, with the photos of their documents."""
    require_reason(reason)
    check_erasable(player, ctx.now)
    erased, _ = identities_of(player).delete()
    if not erased:
        raise Refused(f"No identity details are held for {player}.")
    Photo.objects.filter(entries_of(player.main_id), kind=Photo.Kind.DOCUMENT).delete()
    erasure.leave_no_trace(Identity)
    add_to_history(player, f"Identity details erased. {reason}")
    return player


def check_erasable(player: Player, now: datetime) -> None:
    kept = identities_of(player).filter(keep_until__gte=clock_day(now)).aggregate(last=Max("keep_until"))
    if kept["last"]:
        raise Refused(f"The details of {player.main} have to be kept until {long_date(kept['last'])}.")
    if day := first_due_for(player):
        raise Refused(
            f"A report is due for {player.main}, for {long_date(day)}, and needs these details. "
            "They can be erased once it is marked as filed."
        )
