from typing import Any

from rest_framework import serializers

from casino.house.roles import Role, only
from casino.records.models import Record
from casino.records.operations import OperationContext
from casino.web.fields import SignerField, StaffField
from casino.web.submissions import Submission
from tables.payouts import operations
from tables.payouts.api import PayoutCheck
from tables.payouts.record_types import CHECKER
from tables.payouts.serializers import round_of


class SaveRound(Submission):
    """Check one player's bets, and keep them with the answer as a signed record."""

    path, schema_name, title = "checked-rounds", "checked-round", "Save a checked round"
    operation = operations.save_round

    class Input(PayoutCheck):
        dealer = StaffField(only(Role.DEALER), help_text="Who paid.")
        signer = SignerField(CHECKER.roles, help_text="Who checked.")
        rules = serializers.IntegerField(
            required=False,
            help_text="`rules` from a check's answer, to be refused if they have changed since.",
        )

    def perform(self, ctx: OperationContext, data: dict[str, Any]) -> Record:
        named = {name: data.get(name) for name in ("table", "dealer", "signer", "rules", "at")}
        return super().perform(ctx, named | {"played": round_of(data)})  # type: ignore[no-any-return]
