from collections.abc import Mapping
from typing import Any

from rest_framework import serializers

from casino.house.models import Player, Staff
from casino.records.operations import KeyReused, OperationContext
from casino.web.fields import KnownPlayerField, ReasonField
from casino.web.submissions import PageOptions
from tables.players import flags, reading
from tables.players.models import Identity, PlayerChange
from tables.players.operations import identity
from tables.players.submissions.base import PlayerSubmission, page_about


def _optional(most: int) -> serializers.CharField:
    return serializers.CharField(max_length=most, required=False, allow_blank=True)


class IdentitySubmission(PlayerSubmission):
    """Take a player's identity details, in place of any held. They never reach the journal."""

    code, path, title = "identity", "player-identities", "Identity details"
    operation = identity.take_identity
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
        tax_number = _optional(40)
        occupation = _optional(80)
        address = ReasonField(max_length=300, required=False)

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        player = given["player"]
        identity.check_may_take(staff, player)
        held = Identity.objects.filter(player=player).values(*identity.NEEDED, *identity.BLANK).first()
        # Whether a report is due rests on the clicker, so a cashier is always asked for them all.
        asks_all = not reading.sees_tables(staff) or flags.first_due_for(player)
        needed = set(Identity.FOR_A_REPORT) if asks_all else set()
        return page_about(player, initial=dict(held or {}), needed=needed)

    def perform(self, ctx: OperationContext, data: dict[str, Any]) -> Player:
        player = identity.take_identity(ctx, player=data.pop("player"), details=identity.Details(data))
        # The journal keeps no digest of them, so it cannot tell a repeat from other details.
        if not Identity.objects.filter(player=player, **data).exists():
            raise KeyReused("This form was already sent, with other details. Send it again to replace them.")
        return player


class EraseIdentitySubmission(PlayerSubmission):
    """Erase a person's identity details for good. The journal still verifies."""

    code, path, title, button = "erase-identity", "identity-erasures", "Erase identity details", "Erase them"
    operation = identity.erase_identity
    subject = ("player",)
    acts_on = ()

    class Input(serializers.Serializer):
        player = KnownPlayerField()
        reason = ReasonField(help_text="This cannot be undone. The reason is kept, so put no details in it.")

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        identity.check_erasable(given["player"])
        return page_about(given["player"])
