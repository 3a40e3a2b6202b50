from collections.abc import Mapping, Sequence
from typing import Any

from django.utils import timezone
from rest_framework import serializers

from casino.house.models import Player, Staff
from casino.house.roles import MANAGERS
from casino.records import players
from casino.refusals import Invalid, Refused
from casino.web.fields import KnownPlayerField, NumberedRowField, PlayerField, ReasonField, SignerField
from casino.web.player_picker import NewName
from casino.web.staleness import Given, Watched, of_row
from casino.web.submissions import PageOptions, Submission
from tables.players.models import Bar
from tables.players.operations import book
from tables.players.submissions.base import START_FROM_THEIR_PAGE, PlayerSubmission, page_about


class Names(serializers.Serializer):
    name = serializers.CharField(max_length=80, required=False, allow_blank=True)
    card = serializers.CharField(label="Card number", max_length=30, required=False, allow_blank=True)
    description = serializers.CharField(
        max_length=120, required=False, allow_blank=True, help_text="Any one of the three is enough."
    )


class NewNameField(serializers.CharField):
    control = NewName


class ExclusionField(NumberedRowField):
    model, noun = Bar, "self-exclusion"


def _the_merge(given: Given) -> list[Watched]:
    player = given["player"]
    return [of_row(player, "merged_into_id", now=lambda: f"This entry now counts as {player.main}.")]


def _the_bar(given: Given) -> list[Watched]:
    player = given["player"]
    return [
        of_row(player, "bar", "bar_until", now=lambda: players.warning(player) or f"{player} is not barred.")
    ]


class AddPlayerSubmission(PlayerSubmission):
    """Add a player by name, card number or description."""

    code, path, title = "add-player", "new-players", "New player"
    operation = book.add_player
    acts_on = ()

    class Input(Names):
        name = NewNameField(max_length=80, required=False, allow_blank=True)


class ChangePlayerSubmission(PlayerSubmission):
    """Change what a player is known by. What is left out stays as it is."""

    code, path, title = "change-player", "player-changes", "Change a player"
    operation = book.change_player
    subject = ("player",)
    edits = Player

    class Input(Names):
        player = KnownPlayerField()

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        player = given["player"]
        return page_about(player, initial=dict(Names(player).data))


class MergeSubmission(PlayerSubmission):
    """Count `player` as `into` from now on, in every total and flag. It can be undone."""

    code, path, title, button = "merge-players", "player-merges", "Merge", "Merge them"
    operation = book.merge_players
    subject = ("player",)
    acts_on = (_the_merge,)

    class Input(serializers.Serializer):
        player = KnownPlayerField()
        into = KnownPlayerField(
            label="Is the same person as",
            help_text="That entry's name is kept. Their totals, flags and bars become one. It can be undone.",
        )
        reason = ReasonField(label="How it is known", required=False)

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        player = given["player"]
        alike = players.alike(player.name or player.description)
        return page_about(
            player, choices={"into": [(p.pk, str(p)) for p in alike if p.main_id != player.main_id]}
        )


class UndoMergeSubmission(PlayerSubmission):
    """Part a merged entry from the one that it was merged into."""

    code, path, title, button = "undo-merge", "player-unmerges", "Undo a merge", "Undo it"
    operation = book.undo_merge
    subject = ("player",)
    acts_on = (_the_merge,)

    class Input(serializers.Serializer):
        player = KnownPlayerField()
        reason = ReasonField()

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        player = given["player"]
        if player.merged_into is None:
            raise Refused(f"{player} is not merged into anyone.")
        goes = "The forms that name this entry, with any bar or identity details that were put on it"
        return page_about(player, facts=[("Now counted as", str(player.main)), ("Goes back with it", goes)])


class BarSubmission(PlayerSubmission):
    """Bar a player, or note that they have excluded themselves."""

    code, path, title = "bar-player", "player-bars", "Bar a player"
    operation = book.bar_player
    acts_on = ()

    class Input(serializers.Serializer):
        player = PlayerField()
        kind = serializers.ChoiceField(Player.Bar.choices, label="They are")
        until = serializers.DateField(
            label="Last gaming day",
            required=False,
            allow_null=True,
            help_text="Blank for no end. A self-exclusion cannot be ended early.",
        )
        reason = ReasonField()


class LiftBarSubmission(PlayerSubmission):
    """End a bar before its time. A self-exclusion runs its term."""

    code, path, title, button = "lift-bar", "player-bar-lifts", "Lift a bar", "Lift it"
    operation = book.lift_bar
    subject = ("player",)
    acts_on = (_the_bar,)

    class Input(serializers.Serializer):
        player = KnownPlayerField()
        reason = ReasonField()

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        book.check_liftable(given["player"], timezone.now())
        return page_about(given["player"])


class VoidExclusionSubmission(Submission):
    """Void a self-exclusion that was entered in error. It holds until a witness has signed too."""

    code, path, title = "void-exclusion", "exclusion-voids", "Void a self-exclusion"
    button = "Go on to the witness"
    operation = book.void_exclusion
    subject = ("player",)
    acts_on = (_the_bar,)

    class Input(serializers.Serializer):
        player = KnownPlayerField()
        exclusion = ExclusionField(required=False, help_text="Which one, if they have several.")
        reason = ReasonField(label="What the error was")
        signer = SignerField(MANAGERS, label="Manager")

    def subjects(self, name: str) -> Sequence[tuple[Any, str]] | None:
        raise Invalid(START_FROM_THEIR_PAGE)

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        standing = book.voidable_exclusions(given["player"], timezone.now())
        page = page_about(given["player"], choices={"exclusion": [(bar.pk, str(bar)) for bar in standing]})
        page.warnings.append("Only for one entered in error. A player who changes their mind stays excluded.")
        page.needed, page.omit = {"exclusion"}, {"exclusion"} if len(standing) == 1 else set()
        return page
