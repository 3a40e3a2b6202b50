"""Naming a player on a form, and finding one. Every procedure that names players comes through here."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import astuple, dataclass
from datetime import date, datetime
from typing import Any, overload

from django.db.models import Case, Q, QuerySet, When
from django.utils import timezone

from casino.house.models import Player, Staff, entries_of, folded, long_date
from casino.house.queries import clock_day
from casino.house.roles import PIT_LEADERS, PLAYER_READERS, Role, only
from casino.records import journal, notices, player_names
from casino.records.models import Notice, Record
from casino.records.record_types import record_type_of
from casino.refusals import Invalid

MOST_MATCHES = 8
BARRED_PLAYER, BARRED_NAME, WATCHED_PLAYER = "barred_player", "barred_name", "watched_player"


@dataclass(frozen=True)
class NewPlayer:
    name: str = ""
    card: str = ""
    description: str = ""


Someone = Player | NewPlayer


def card_number(typed: str) -> str:
    """A card is the same however it is spaced, and in either case."""
    return "".join(typed.split()).upper()


def columns_for(new: NewPlayer, *, field: str) -> dict[str, Any]:
    name, description = (" ".join(text.split()) for text in (new.name, new.description))
    card = card_number(new.card)
    if not (name or card or description):
        raise Invalid("Give the player's name, card number or description.", field=field)
    search_text = folded(f" {name} {card} {description}")
    return {"name": name, "card": card or None, "description": description, "search_text": search_text}


@overload
def named(who: Someone, *, at: object = None, field: str = "player") -> Player: ...
@overload
def named(who: Someone | None, *, at: object = None, field: str = "player") -> Player | None: ...
def named(who: Someone | None, *, at: object = None, field: str = "player") -> Player | None:
    """The row to store, added if it is new. Inside an operation.

    A merged entry is kept as it was named, so that undoing the merge takes the form back with it.
    `at` is where the player is. With it, a barred or watched one raises an alert, once a day in each place.
    """
    if who is None:
        return None
    player = who if isinstance(who, Player) else _add(who, field)
    now = journal.current().now
    if at and (barred := warning(player, now)):
        alert_to_presence(BARRED_PLAYER, barred, f"{player.pk}-{player.bar}-{player.bar_until}", at)
    elif at and player.is_watched:
        alert_to_presence(WATCHED_PLAYER, f"{player} is on the watch list.", str(player.main_id), at)
    return player


def alert_to_presence(kind: str, text: str, who: str, at: object) -> None:
    day = clock_day(journal.current().now)
    about = f"player-{who}-{day}-{at}"[:120]
    if not Notice.objects.filter(kind=kind, about=about).exists():
        alert(kind, f"{text} Named at {at} on {long_date(day)}.", about=about)


def is_same(who: Someone | None, known: Player | None) -> bool:
    """Whether a correction names the same person as its form did, and so needs no new alert."""
    return isinstance(who, Player) and known is not None and who.main_id == known.main_id


def alert(kind: str, text: str, *, about: str | None = None) -> None:
    for addressees in (PIT_LEADERS, only(Role.SURVEILLANCE)):
        notices.alert(kind, text, to=addressees, about=about)


def add(columns: dict[str, Any]) -> Player:
    player = journal.add(Player(**columns))
    alert_to_barred_namesakes(player)
    return player


def alert_to_barred_namesakes(player: Player) -> None:
    for barred in barred_namesakes(player, journal.current().now):
        alert_to_namesake(player, barred)


def alert_to_namesake(player: Player, barred: Player) -> None:
    text = f"{warning(barred, journal.current().now)} Another entry, {player}, has a like name."
    alert(BARRED_NAME, f"{text} If they are one person, merge them.")


def barred_namesakes(player: Player, now: datetime) -> list[Player]:
    others = Player.objects.filter(barred_now(now)).exclude(entries_of(player.main_id, "pk"))
    return player_names.matches(player.name or player.description, others)[:MOST_MATCHES]


def barred_now(now: datetime) -> Q:
    return ~Q(bar="") & (Q(bar_until=None) | Q(bar_until__gte=clock_day(now)) | Q(bar_outlasts_term=True))


def alike(name: str) -> list[Player]:
    """Who may be meant by a name that is typed as new. Those who are barred come first."""
    if journal.UNSTORABLE.search(name):
        return []
    barred = Player.objects.filter(barred_now(timezone.now())).order_by("-pk")
    return player_names.alike(name, first=barred, most=MOST_MATCHES)


def without_listing(who: Someone | None) -> tuple[Player | None, str]:
    """A known player, or else words. Adding a player to the book would tell the pit who is being watched."""
    if isinstance(who, NewPlayer):
        return None, ", ".join(filter(None, (part.strip() for part in astuple(who))))
    return who, ""


def _add(new: NewPlayer, field: str) -> Player:
    columns = columns_for(new, field=field)
    holder = Player.objects.filter(card=columns["card"]).first() if columns["card"] else None
    if holder is None:
        return add(columns)
    if columns["name"] and folded(columns["name"]) not in (folded(holder.name), folded(holder.main.name)):
        raise Invalid(f"That card is in the book as {holder}. Choose them, or check the number.", field=field)
    return holder


def bar_on(player: Player, now: datetime | None = None) -> str:
    """`Barred`, `Self-excluded`, or nothing. A bar lasts to the end of its last gaming day."""
    if not player.bar or (not player.bar_outlasts_term and _is_past(player.bar_until, now)):
        return ""
    return Player.Bar(player.bar).label


def _is_past(last_day: date | None, now: datetime | None) -> bool:
    return last_day is not None and last_day < clock_day(now or timezone.now())


def how_long(last_day: date | None, now: datetime | None = None) -> str:
    """` until 14 March 2026`, for a bar that holds. Only a self-exclusion holds after its last day."""
    if _is_past(last_day, now):
        return " until a return interview"
    return f" until {long_date(last_day)}" if last_day else ""


def warning(player: Player, now: datetime | None = None) -> str:
    """A sentence for whoever names a barred or self-excluded player. Nothing for any other."""
    return (
        f"{player} is {bar.lower()}{how_long(player.bar_until, now)}." if (bar := bar_on(player, now)) else ""
    )


def marks(player: Player) -> tuple[str, ...]:
    """Only for those who may look a player up. Unlike a bar, these are never written on a form."""
    return ("Watched",) * bool(player.is_watched) + ("Linked",) * bool(player.is_linked)


def marked_on(records: Iterable[Record]) -> dict[int, Player]:
    """By record's id: the player that it names, if they are watched or linked."""
    keys: dict[Any, list[int]] = defaultdict(list)
    for record in records:
        if hasattr(body := record_type_of(record).body, "player_id"):
            keys[body].append(record.pk)
    is_marked = Q(player__is_watched=True) | Q(player__is_linked=True)
    each = [
        body.objects.filter(is_marked, pk__in=own).values_list("pk", "player") for body, own in keys.items()
    ]
    found = dict(each[0].union(*each[1:])) if each else {}
    people = Player.objects.in_bulk(found.values())
    return {key: people[player] for key, player in found.items()}


def warnings_for(staff: Staff, player: Player) -> list[str]:
    """For a page that names the player."""
    found = [warning(player)]
    if staff.holds(PLAYER_READERS):
        found += [f"{player} is on the watch list."] * bool(player.is_watched)
        found += [f"{player} shares a bankroll with other players."] * bool(player.is_linked)
    return list(filter(None, found))


def matching(text: str) -> QuerySet[Player]:
    """Entries, merged ones too, that hold every word: the card itself, then whole words, then the newest."""
    if journal.UNSTORABLE.search(text) or not (words := folded(text[:120]).split()[:8]):
        return Player.objects.none()
    card = Q(card=card_number(text[:120]))
    closeness = Case(When(card, then=0), When(search_text__folded_contains=f" {words[0]}", then=1), default=2)
    every_word = Q(*(Q(search_text__folded_contains=word) for word in words))
    return Player.objects.filter(every_word | card).order_by(closeness, "-pk")


def find(text: str, most: int = MOST_MATCHES) -> list[Player]:
    """The best matches, one entry for each person."""
    people: dict[int, Player] = {}
    for player in matching(text).select_related("merged_into")[: most * 3]:
        people.setdefault(player.main_id, player)
    return list(people.values())[:most]


def entry_ids(player: Player) -> list[int]:
    """All of one person's entries. Given `entries_of`, SQLite would read and sort every row of theirs."""
    return list(Player.objects.filter(entries_of(player.main_id, "pk")).values_list("pk", flat=True))
