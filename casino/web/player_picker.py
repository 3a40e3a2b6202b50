"""The control of a player field: tap someone offered, look someone up, or name someone new."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from casino.house.models import Player
from casino.records import players
from casino.records.journal import UNSTORABLE
from casino.web.controls import Control, Typed, Unreadable
from casino.web.fields import PlayerField

NEW = "new"
PARTS = ("name", "card", "description")


class Pick(NamedTuple):
    value: str
    label: str
    detail: str
    bar: str
    warning: str
    chosen: bool
    marks: Sequence[str]


def picks(found: Iterable[Player], chosen: str = "") -> list[Pick]:
    return [
        Pick(
            str(p.pk),
            str(p),
            _detail(p),
            players.bar_on(p),
            players.warning(p),
            str(p.pk) == chosen,
            players.marks(p),
        )
        for p in found
    ]


def _detail(player: Player) -> str:
    if player.merged_into:
        return f"Now {player.merged_into}"
    return player.description if player.name else ""


def _is_known_card(typed: str) -> bool:
    return not UNSTORABLE.search(typed) and Player.objects.filter(card=players.card_number(typed)).exists()


def _check_offered(control: Control, alike: list[Pick], advice: str) -> None:
    """Nobody is added until the like names have been on the screen."""
    seen = " ".join(control.typed.get(f"{control.name}:seen", [])).split()
    if unseen := [pick for pick in alike if pick.value not in seen]:
        has = unseen[0].warning or f"{unseen[0].label} is already in the book."
        raise Unreadable(f"{has} {advice}. If it is someone else, send this again.")


class NewName(Control):
    """The name of a player who is being added, above the entries that are like it."""

    whole = True

    @property
    def template_name(self) -> str:
        return "records/controls/new_player_name.html"

    @cached_property
    def alike(self) -> list[Pick]:
        return picks(players.alike(self.text.strip() or "".join(self.typed.get("description", [])[:1])))

    def read(self) -> Any:
        _check_offered(self, self.alike, "Use that entry if it is the same person")
        return super().read()


class PlayerPicker(Control):
    """`page.choices` may offer players for one tap. Only their ids are read."""

    whole = True

    @property
    def template_name(self) -> str:
        return "records/controls/player.html"

    @property
    def may_be_new(self) -> bool:
        return isinstance(self.field, PlayerField)

    @property
    def parts(self) -> dict[str, str]:
        return {part: "".join(self.typed.get(f"{self.name}:{part}", [])[:1]) for part in ("find", *PARTS)}

    def write(self, value: Any) -> Typed:
        if isinstance(value, dict):
            return {self.name: [NEW], **{f"{self.name}:{part}": [value.get(part, "")] for part in PARTS}}
        return super().write(value)

    def read(self) -> Any:
        parts = self.parts
        if self.text == NEW:
            if not _is_known_card(parts["card"]):
                _check_offered(self, self.alike, "Tap them if it is the same person")
            return {part: parts[part] for part in PARTS}
        if not self.text and parts["find"].strip():
            if self.found and self.found[0].card == players.card_number(parts["find"]):
                return self.found[0].pk
            otherwise = "or New player" if self.may_be_new else "or look again"
            raise Unreadable(f"Tap the player that you mean, {otherwise}.")
        return super().read()

    @cached_property
    def found(self) -> list[Player]:
        return players.find(self.parts["find"]) or players.alike(self.parts["find"])

    @cached_property
    def alike(self) -> list[Pick]:
        typed = self.parts["name"].strip() or self.parts["description"]
        return picks(players.alike(typed)) if self.text == NEW else []

    @cached_property
    def offered(self) -> list[Pick]:
        """Those that the page offers, and whoever is chosen."""
        keys = [str(value) for value, _ in self.page.choices.get(self.name, [])]
        wanted = [int(key) for key in dict.fromkeys([*keys, self.text]) if key.isdecimal() and len(key) < 18]
        known = Player.objects.select_related("merged_into").in_bulk(wanted)
        return picks((known[key] for key in wanted if key in known), self.text)

    @property
    def matches(self) -> list[Pick]:
        shown = {pick.value for pick in self.offered}
        return [pick for pick in picks(self.found) if pick.value not in shown]
