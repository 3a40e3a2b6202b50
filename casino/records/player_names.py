"""Finding the entries in the book of players whose names are like one that is typed."""

import re
from collections.abc import Iterable
from difflib import SequenceMatcher

from django.db.models import Q, QuerySet

from casino.house.models import Player, folded

TITLES = frozenset({"mr", "mrs", "ms", "miss", "dr", "sir", "mme"})
# How much of two spellings must agree: one wrong letter in seven.
CLOSE = 0.85
MOST_COMPARED = 300


def words_of(name: str) -> list[str]:
    """Without case, accents, punctuation or titles."""
    words = re.findall(r"\w+", re.sub("['’`]", "", folded(name[:120])))
    return [word for word in words if word not in TITLES][:8]


def is_match(one: list[str], other: list[str]) -> bool:
    """They could be one person's name: in any order, misspelt, or with a middle name left out."""
    if not (one and other):
        return False
    shorter, longer = sorted((one, other), key=len)
    if len(shorter) > 1 and all(any(_is_close(word, each) for each in longer) for word in shorter):
        return True
    return _is_close("".join(one), "".join(other)) or _is_close("".join(sorted(one)), "".join(sorted(other)))


def _is_close(one: str, other: str) -> bool:
    if one == other:
        return True
    if abs(len(one) - len(other)) > 3 or re.findall(r"\d+", one) != re.findall(r"\d+", other):
        return False
    spellings = SequenceMatcher(None, one, other)
    return spellings.quick_ratio() >= CLOSE and spellings.ratio() >= CLOSE


def matches(name: str, among: QuerySet[Player]) -> list[Player]:
    words = words_of(name)
    return _people(pk for pk, theirs in _names(among) if is_match(words, theirs)) if words else []


def in_the_book(name: str, among: QuerySet[Player], *, most: int) -> list[Player]:
    """Matches among more entries than could all be compared."""
    words = words_of(name)
    return matches(name, _candidates(words, among)[0])[:most] if words else []


def alike(name: str, *, first: QuerySet[Player], most: int) -> list[Player]:
    """Matches, and names that hold this one or are part of it. All of `first` are compared, and lead."""
    if not (words := words_of(name)):
        return []
    found = [
        pk
        for among in (first, *_candidates(words, Player.objects.all()))
        for pk, theirs in _names(among)
        if theirs and (set(words) <= set(theirs) or set(theirs) <= set(words) or is_match(words, theirs))
    ]
    return _people(found[: 3 * most])[:most]


def _candidates(words: list[str], among: QuerySet[Player]) -> list[QuerySet[Player]]:
    """The newest entries with the start of every word, and then with the start of any."""
    starts = [Q(search_text__folded_contains=word[:3]) for word in words]
    newest = among.order_by("-pk")
    return [newest.filter(Q(*starts, _connector=joined))[:MOST_COMPARED] for joined in (Q.AND, Q.OR)]


def _names(among: QuerySet[Player]) -> list[tuple[int, list[str]]]:
    rows = among.values_list("pk", "name", "description")
    return [(pk, words_of(name or description)) for pk, name, description in rows]


def _people(keys: Iterable[int]) -> list[Player]:
    """In the order given, one entry for each person."""
    wanted = list(keys)
    rows = Player.objects.select_related("merged_into").in_bulk(wanted)
    people: dict[int, Player] = {}
    for key in wanted:
        people.setdefault(rows[key].main_id, rows[key])
    return list(people.values())
