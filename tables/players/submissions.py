"""What people submit about players: the book, bars, identity details, ratings and the cash log."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from django.urls import reverse
from django.utils import timezone
from rest_framework import serializers

from casino.house.models import Player, Staff, long_date
from casino.house.queries import clock_day
from casino.house.roles import MANAGERS
from casino.records import players
from casino.records.attachments import files
from casino.records.models import Record
from casino.records.operations import KeyReused, OperationContext
from casino.refusals import Invalid, Refused
from casino.web.fields import (
    AmountField,
    CurrencyField,
    KnownPlayerField,
    NearDateField,
    NumberedRowField,
    PlayerField,
    ReasonField,
    RecordField,
    SignerField,
)
from casino.web.player_picker import NewName
from casino.web.staleness import Given, Watched, of_row
from casino.web.submissions import PageOptions, Submission, correction_page
from casino.web.unusual import at_most, up_to_par
from tables.floor.models import Game
from tables.floor.queries.people import player_choices
from tables.floor.queries.periods import open_period
from tables.floor.serializers import TableField
from tables.players.models import Bar, Identity, Pace, Photo, PlayerChange, Thresholds
from tables.players.operations import bars, book, cash, photos, play
from tables.players.queries.cash import first_due_for, missing_details
from tables.players.queries.people import details_in_words, identities_held
from tables.players.queries.play import edge_at, paces, unrated_stays
from tables.players.queries.rules import ThresholdHistory
from tables.players.queries.sums import waiting_for_identity
from tables.players.roles import sees_tables
from tables.players.serializers import PaceSerializer, PlayerSerializer, ThresholdsSerializer

START_FROM_THEIR_PAGE = "Find the player under Players, and start from their page."


class PlayerSubmission(Submission):
    """It answers with a player, and leads on to their page."""

    button = "Save"
    Output = PlayerSerializer

    def subjects(self, name: str) -> Sequence[tuple[Any, str]] | None:
        raise Invalid(START_FROM_THEIR_PAGE)

    def after(self, answer: Player) -> str | None:
        return answer.get_absolute_url()


def as_choices(offered: Iterable[Player]) -> list[tuple[int, str]]:
    return [(player.pk, str(player)) for player in offered]


class PlayerNames(serializers.Serializer):
    name = serializers.CharField(max_length=80, required=False, allow_blank=True)
    card = serializers.CharField(label="Card number", max_length=30, required=False, allow_blank=True)
    description = serializers.CharField(
        max_length=120, required=False, allow_blank=True, help_text="Any one of the three is enough."
    )


class NewNameField(serializers.CharField):
    control = NewName


class AddPlayerSubmission(PlayerSubmission):
    """Add a player by name, card number or description."""

    code, path, title = "add-player", "new-players", "New player"
    operation = book.add_player
    acts_on = ()

    class Input(PlayerNames):
        name = NewNameField(max_length=80, required=False, allow_blank=True)


class ChangePlayerSubmission(PlayerSubmission):
    """Change what a player is known by. What is left out stays as it is."""

    code, path, title = "change-player", "player-changes", "Change a player"
    operation = book.change_player
    subject = ("player",)
    edits = Player

    class Input(PlayerNames):
        player = KnownPlayerField()

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        player = given["player"]
        return PageOptions(player=player, initial=dict(PlayerNames(player).data))


def _watch_merge(given: Given) -> list[Watched]:
    player = given["player"]
    return [of_row(player, "merged_into_id", now=lambda: f"This entry now counts as {player.main}.")]


class MergeSubmission(PlayerSubmission):
    """Count `player` as `into` from now on, in every total and flag. It can be undone."""

    code, path, title, button = "merge-players", "player-merges", "Merge", "Merge them"
    operation = book.merge_players
    subject = ("player",)
    acts_on = (_watch_merge,)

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
        return PageOptions(
            player=player, choices={"into": as_choices(p for p in alike if p.main_id != player.main_id)}
        )


class UndoMergeSubmission(PlayerSubmission):
    """Part a merged entry from the one that it was merged into."""

    code, path, title, button = "undo-merge", "player-unmerges", "Undo a merge", "Undo it"
    operation = book.undo_merge
    subject = ("player",)
    acts_on = (_watch_merge,)

    class Input(serializers.Serializer):
        player = KnownPlayerField()
        reason = ReasonField()

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        player = given["player"]
        if player.merged_into is None:
            raise Refused(f"{player} is not merged into anyone.")
        goes = "The forms that name this entry, with any bar or identity details that were put on it"
        return PageOptions(
            player=player, facts=[("Now counted as", str(player.main)), ("Goes back with it", goes)]
        )


class BarSubmission(PlayerSubmission):
    """Bar a player, or note that they have excluded themselves."""

    code, path, title = "bar-player", "player-bars", "Bar a player"
    operation = bars.bar_player
    acts_on = ()

    class Input(serializers.Serializer):
        player = PlayerField()
        kind = serializers.ChoiceField(Player.Bar.choices, label="They are")
        until = serializers.DateField(
            label="Last gaming day",
            required=False,
            allow_null=True,
            help_text="Blank for no end. A self-exclusion runs its term, and then ends with an interview.",
        )
        reason = ReasonField()


def _watch_bar(given: Given) -> list[Watched]:
    player = given["player"]
    return [
        of_row(player, "bar", "bar_until", now=lambda: players.warning(player) or f"{player} is not barred.")
    ]


class LiftBarSubmission(PlayerSubmission):
    """End a bar before its time. A self-exclusion runs its term."""

    code, path, title, button = "lift-bar", "player-bar-lifts", "Lift a bar", "Lift it"
    operation = bars.lift_bar
    subject = ("player",)
    acts_on = (_watch_bar,)

    class Input(serializers.Serializer):
        player = KnownPlayerField()
        reason = ReasonField()

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        bars.check_liftable(given["player"], timezone.now())
        return PageOptions(player=given["player"])


class ExclusionField(NumberedRowField):
    model, noun = Bar, "self-exclusion"


class VoidExclusionSubmission(Submission):
    """Void a self-exclusion that was entered in error. It holds until a witness has signed too."""

    code, path, title = "void-exclusion", "exclusion-voids", "Void a self-exclusion"
    button = "Go on to the witness"
    operation = bars.void_exclusion
    subject = ("player",)
    acts_on = (_watch_bar,)

    class Input(serializers.Serializer):
        player = KnownPlayerField()
        exclusion = ExclusionField(required=False, help_text="Which one, if they have several.")
        reason = ReasonField(label="What the error was")
        signer = SignerField(MANAGERS, label="Manager")

    def subjects(self, name: str) -> Sequence[tuple[Any, str]] | None:
        raise Invalid(START_FROM_THEIR_PAGE)

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        standing = bars.voidable_exclusions(given["player"], timezone.now())
        page = PageOptions(
            player=given["player"], choices={"exclusion": [(bar.pk, str(bar)) for bar in standing]}
        )
        page.warnings.append("Only for one entered in error. A player who changes their mind stays excluded.")
        page.needed, page.omit = {"exclusion"}, {"exclusion"} if len(standing) == 1 else set()
        return page


def _optional(most: int) -> serializers.CharField:
    return serializers.CharField(max_length=most, required=False, allow_blank=True)


class IdentitySubmission(PlayerSubmission):
    """Take a player's identity details, in place of any held. They never reach the journal."""

    code, path, title = "identity", "player-identities", "Identity details"
    operation = book.take_identity
    subject = ("player",)
    private = True
    # The details are not journalled, but each change to them is noted.
    edits = PlayerChange

    class Input(serializers.Serializer):
        player = KnownPlayerField()
        full_name = serializers.CharField(max_length=120, help_text="As on the document.")
        born = serializers.DateField(label="Date of birth", required=False, allow_null=True)
        document = serializers.CharField(max_length=80, help_text="Its kind, and who issued it.")
        document_number = serializers.CharField(max_length=40)
        expires = NearDateField(label="Document’s expiry", required=False, allow_null=True)
        tax_number = _optional(40)
        occupation = _optional(80)
        address = ReasonField(max_length=300, required=False)
        source_of_funds = ReasonField(max_length=300, required=False)
        keep_until = NearDateField(
            required=False, allow_null=True, help_text="Until then nobody can erase these details."
        )

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        player = given["player"]
        book.check_may_take_identity(staff, player)
        names = (*book.REQUIRED_DETAILS, *book.BLANK_DETAILS, *book.LASTING_DETAILS)
        held = Identity.objects.filter(player=player).values(*names).first()
        # Whether a report is due depends on the clicker, which a cashier may not see, so they give all.
        asks_all = not sees_tables(staff) or first_due_for(player)
        needed = set(Identity.FOR_A_REPORT) if asks_all else set()
        return PageOptions(player=player, initial=dict(held or {}), needed=needed)

    def after(self, answer: Player) -> str | None:
        """A desk form that was waiting for these details comes next."""
        waiting = waiting_for_identity(answer)
        return waiting.get_absolute_url() if waiting else super().after(answer)

    def perform(self, ctx: OperationContext, data: dict[str, Any]) -> Player:
        player = book.take_identity(ctx, player=data.pop("player"), details=book.Details(data))
        # The journal keeps no digest of the details, so it cannot tell a repeat from different ones.
        if not Identity.objects.filter(player=player, **data).exists():
            raise KeyReused("This form was already sent, with other details. Send it again to replace them.")
        return player


class EraseIdentitySubmission(PlayerSubmission):
    """Erase a person's identity details for good. The journal still verifies."""

    code, path, title, button = "erase-identity", "identity-erasures", "Erase identity details", "Erase them"
    operation = book.erase_identity
    subject = ("player",)
    acts_on = ()

    class Input(serializers.Serializer):
        player = KnownPlayerField()
        reason = ReasonField(help_text="This cannot be undone. The reason is kept, so put no details in it.")

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        book.check_erasable(given["player"], timezone.now())
        return PageOptions(player=given["player"])


class SitDownSubmission(Submission):
    """Note a player at a table who buys nothing there, or who brings chips. A buy-in seats them by itself.

    It is kept as a `seating` record. To take it back, void that.
    """

    code, path, title, button = "sit-down", "seatings", "Player sits down", "Save"
    operation = play.sit_down
    subject = ("table",)
    Output = PlayerSerializer
    acts_on = ()

    class Input(serializers.Serializer):
        table = TableField()
        player = PlayerField()
        chips_in = AmountField(label="Chips brought", required=False)

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        table = given["table"]
        open_period(table)
        return PageOptions(currency=table.currency, choices={"player": player_choices(table)})


class RatingSubmission(Submission):
    """A player leaves a table: their chips out, average bet and time. What is left out is unknown."""

    code, path, title, button = "rating", "ratings", "Chips out", "Save the rating"
    operation = play.rate
    subject = ("table",)
    carried = ("replaces",)
    on_paper = True
    acts_on = ()
    usual = {"average_bet": up_to_par(0.1), "minutes": at_most(12 * 60), "rounds": at_most(1500)}

    class Input(serializers.Serializer):
        table = TableField()
        player = PlayerField()
        chips_out = AmountField(required=False, help_text="0 if they lost it all. Blank if nobody saw.")
        average_bet = AmountField(required=False, help_text="All that they staked on a round.")
        minutes = serializers.IntegerField(
            label="Minutes played", required=False, help_text="Blank for the time since they sat down."
        )
        chips_in = AmountField(label="Chips brought", required=False, help_text="Blank for what was noted.")
        rounds = serializers.IntegerField(required=False, help_text="Only if they were counted.")
        replaces = RecordField(required=False, help_text="A rating to correct.")
        reason = ReasonField(required=False)

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        table = given["table"]
        if "replaces" in given:
            record, currency = given["replaces"], table.currency
            was = play.corrected_rating(record, table)
            initial = {
                "player": was.player_id,
                "minutes": was.minutes,
                "rounds": None if was.pace else was.rounds,
            }
            amounts = {"chips_out": record.amount, "average_bet": was.average_bet, "chips_in": was.chips_in}
            plain = {name: currency.plain(amount) for name, amount in amounts.items() if amount is not None}
            return correction_page(record, initial | plain)
        waiting = {seat.player.main_id: seat.player for seat in unrated_stays(table, timezone.now())}
        edge, pace = edge_at(table), paces().get(table.game)
        basis = f"Average bet × {pace} rounds an hour × {edge}%"
        return PageOptions(
            currency=table.currency,
            facts=[("Theoretical win", basis if edge else "None: this game has no known house edge.")],
            choices={"player": as_choices(waiting.values())},
            folded={"chips_in", "rounds"},
            omit={"reason"},
        )


class PaceSubmission(Submission):
    """Set how many rounds an hour a game is taken to deal, for theoretical win from now on."""

    code, path, title, button = "game-pace", "setup/game-paces", "Pace of a game", "Save"
    operation = play.set_pace
    subject = ("game",)
    Output = PaceSerializer
    edits = Pace

    class Input(serializers.Serializer):
        game = serializers.ChoiceField(Game.choices)
        rounds_an_hour = serializers.IntegerField(
            help_text="For theoretical win. Earlier ratings keep theirs."
        )

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        game = Game(given["game"])
        return PageOptions(heading=f"Pace of {game.label}", initial={"rounds_an_hour": paces().get(game)})


class FilingSubmission(Submission):
    """Mark a report as filed by a person. Pitbook itself files nothing."""

    code, path, title, button = "cash-filing", "cash-filings", "Report filed", "Mark filed"
    operation = cash.mark_filed
    subject = ("player", "day", "currency")
    acts_on = ()

    class Input(serializers.Serializer):
        player = KnownPlayerField()
        day = serializers.DateField(help_text="The clock's gaming day, as in the cash log.")
        currency = CurrencyField()
        cash_in = AmountField(label="Cash in, as reported")
        cash_out = AmountField(label="Cash out, as reported")
        also = ReasonField(
            label="Also reported",
            required=False,
            help_text="Other currencies and methods, as the log gives them. It stays due without them.",
        )
        reference = serializers.CharField(
            max_length=80, help_text="The authority's receipt, or your own file number."
        )

    def subjects(self, name: str) -> Sequence[tuple[Any, str]] | None:
        raise Invalid("Choose the report under Reports due, in the cash log.")

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        row = cash.report_due(given["player"], given["day"], given["currency"])
        facts = [("Gaming day", long_date(row.day)), ("In the log", row.all_figures or "Nothing now")]
        page = PageOptions(player=given["player"], heading=f"Report filed · {row.person}", facts=facts)
        page.warnings.append("Pitbook sends nothing to any authority. Mark this once you have filed it.")
        if lacks := missing_details(row, identities_held([row.person])):
            page.warnings.append(f"The identity details held lack: {details_in_words(lacks)}.")
        page.currency = row.currency
        page.initial = {name: row.currency.plain(getattr(row, name)) for name in ("cash_in", "cash_out")}
        page.initial["also"], page.omit = row.also, set() if row.also else {"also"}
        return page

    def after(self, answer: Record) -> str | None:
        return reverse("cash-log")


class ThresholdsSubmission(Submission):
    """Set a currency's thresholds from the present gaming day on. Null switches one off."""

    code, path, title, button = "cash-thresholds", "setup/cash-thresholds", "Cash log thresholds", "Save"
    operation = cash.set_thresholds
    subject = ("currency",)
    Output = ThresholdsSerializer
    edits = Thresholds

    class Input(serializers.Serializer):
        currency = CurrencyField()
        log_from = AmountField(help_text="A day's cash in, or cash out, of this much or more is logged.")
        flag_above = AmountField(allow_null=True, help_text="More than this is flagged. Blank for never.")
        days_to_file = serializers.IntegerField(
            allow_null=True, help_text="After this, a report is overdue. Blank for never."
        )
        large_from = AmountField(
            label="Large player from", allow_null=True, help_text="Bought, won or lost. Blank for none."
        )
        converts = serializers.BooleanField(
            label="Other currencies count towards these figures",
            required=False,
            help_text="At their signed book rates. Unless this is false, they do.",
        )

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        today = clock_day(timezone.now())
        present = next(
            each for each in ThresholdHistory().all_on(today) if each.currency == given["currency"]
        )
        return PageOptions(
            currency=given["currency"],
            facts=[("Applies from", f"{long_date(today)}. Earlier days keep their thresholds.")],
            initial=dict(ThresholdsSerializer(present).data),
        )


class PhotoUpload(serializers.Serializer):
    player = KnownPlayerField()
    kind = serializers.ChoiceField(Photo.Kind.choices, label="It shows", default=Photo.Kind.FACE)
    file = serializers.FileField(
        allow_empty_file=True,
        help_text=f"A JPEG, PNG or WebP picture, of up to {files.MOST_MEGABYTES} MB.",
        error_messages=dict.fromkeys(("required", "invalid", "no_name"), "Choose a photo."),
    )


class AddPhoto(Submission):
    """Add a photo of a player, or of their identity document. Send it as `multipart/form-data`."""

    path, schema_name, title = "player-photo-uploads", "player-photo-upload", "Add a photo"
    operation = photos.add_photo
    Input, Output = PhotoUpload, PlayerSerializer

    def perform(self, ctx: OperationContext, data: dict[str, Any]) -> Player:
        sent = data.pop("file")
        file = files.inspect(sent.name, sent.read(files.MOST_BYTES + 1))
        if file.preview is None:
            raise Invalid(f"{file.name} is a PDF. Choose a photo.", field="file")
        player = photos.add_photo(ctx, picture=photos.Picture(file.preview), **data)
        # As with identity details, the journal cannot tell a repeat from another picture.
        if not Photo.objects.filter(player=player, content=file.preview).exists():
            raise KeyReused("This form was already sent, with another photo. Send it again to add this one.")
        return player


class ErasePhotoSubmission(PlayerSubmission):
    """Erase one of a player's photos for good."""

    code, path, title, button = "erase-photo", "player-photo-erasures", "Erase a photo", "Erase it"
    operation = photos.erase_photo
    subject = ("player", "photo")
    acts_on = ()

    class Input(serializers.Serializer):
        player = KnownPlayerField()
        photo = serializers.IntegerField(min_value=1, max_value=10**18)
        reason = ReasonField(help_text="This cannot be undone.")

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        photo = photos.find_photo(given["player"], given["photo"])
        facts = [
            (str(photo), f"Taken on {long_date(timezone.localtime(photo.taken_at))} by {photo.taken_by}")
        ]
        return PageOptions(heading=f"Erase a photo · {given['player']}", player=given["player"], facts=facts)
