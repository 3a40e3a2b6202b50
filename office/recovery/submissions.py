from collections.abc import Mapping
from functools import partial
from typing import Any

from django.urls import reverse
from rest_framework import serializers

from casino.house.models import Staff
from casino.records import restores
from casino.records.operations import OperationContext
from casino.records.record_types import RECORD_TYPES
from casino.web.submissions import PageOptions, Submission
from casino.web.templatetags.figures import moment
from casino.web.unusual import Check, Figure
from office.recovery.serializers import RestoreSerializer

# The books whose serials are on paper in the pit and the count room. The rest are folded away.
ON_PAPER = ("fill", "credit", "opening", "shift_count", "closing_sheet", "exchange", "soft_count", "void")
USUALLY_LOST = 100


def _unusual_skip(code: str, figure: Figure) -> str:
    more = figure.value - restores.last_known(restores.require_latest()).get(code, 0)
    return f"That skips {more:,} serials, and cannot be undone." if more > USUALLY_LOST else ""


class UsedSerialsSubmission(Submission):
    """After a restore, say the last serial of each book that was used before it. The books skip past them.

    Leave out a book that had none after the backup. It can be sent again, if more are found.
    """

    code, path, title = "used-serials", "used-serials", "Serials used after the backup"
    button = "Skip past these"
    operation = restores.skip_used_serials
    acts_on = ()
    Output = RestoreSerializer
    tag = "records"

    class Input(serializers.Serializer):
        def get_fields(self) -> dict[str, serializers.Field]:
            rest = sorted(set(RECORD_TYPES) - set(ON_PAPER), key=lambda code: RECORD_TYPES[code].title)
            serial = partial(serializers.IntegerField, min_value=0, max_value=10**12, required=False)
            return {
                code: serial(label=RECORD_TYPES[code].title) for code in (*ON_PAPER, *rest)
            } | super().get_fields()

    @property
    def usual(self) -> Mapping[str, Check]:  # type: ignore[override]
        return {code: partial(_unusual_skip, code) for code in RECORD_TYPES}

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        restore = restores.require_latest()
        advice = (
            "Each box starts at the last serial that is known. Raise it to the highest that you find on a "
            "slip, sheet or report from before the restore. If in doubt, go a little higher."
        )
        return PageOptions(
            facts=[
                ("Backup taken", moment(restore.backup_taken_at)),
                ("Restored", moment(restore.at)),
                ("What to enter", advice),
            ],
            initial=dict.fromkeys(RECORD_TYPES, 0) | restores.last_known(restore),
            folded=set(RECORD_TYPES) - set(ON_PAPER),
        )

    def perform(self, ctx: OperationContext, data: dict[str, Any]) -> Any:
        return restores.skip_used_serials(ctx, last_used=data)

    def after(self, answer: Any) -> str:
        return reverse("after-restore")
