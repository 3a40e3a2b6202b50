from collections.abc import Mapping, Sequence
from typing import Any

from rest_framework import serializers

from casino.house.models import Currency, Denomination, Staff
from casino.records.models import Record
from casino.records.operations import OperationContext
from casino.web.fields import AmountField, PiecesField, ReasonField, RecordField, as_given
from casino.web.staleness import Given, Watched, of_row
from casino.web.submissions import PageOptions, Submission
from casino.web.unusual import TIMES_OVER, up_to_par
from floats.count import operations, queries
from floats.count.models import SoftCount
from floats.count.record_types import FALSE_NOTES
from floats.slips.queries import slips_in
from tables.floor.serializers import BoxField


def _the_box(given: Given) -> list[Watched]:
    box = given["box"]
    return [of_row(box, "stage", now=lambda: f"Box {box}: {box.get_stage_display().lower()}.")]


class SoftCountSubmission(Submission):
    """Count a drop box that has come off its table, or correct its count."""

    code, path, title, button = "soft-count", "soft-counts", "Soft count", "Go on to sign"
    operation = operations.count_box
    round_title, round_is_typed = "Soft counts", True
    subject = ("box",)
    carried = ("replaces",)
    on_paper = True
    acts_on = (_the_box,)
    # The first three must add up to the second counter's total, which a question about them would give away.
    usual = {
        **dict.fromkeys(("notes", "plaques", "coins", "tips_recount")),
        "recount": up_to_par(TIMES_OVER),
        **dict.fromkeys(("tips", "antes"), up_to_par(0.2)),
    }
    private = True

    class Input(serializers.Serializer):
        box = BoxField()
        notes = PiecesField(Denomination.Kind.NOTE, required=False)
        plaques = PiecesField(Denomination.Kind.PLAQUE, required=False)
        recount = AmountField(
            label="Second counter's total", help_text="Notes, coins and plaques, counted apart. Not tips."
        )
        tips = AmountField(required=False)
        tips_recount = AmountField(
            label="Recounted tips",
            required=False,
            allow_null=True,
            help_text="The second counter's own figure.",
        )
        slips_found = serializers.ListField(child=RecordField(), required=False, max_length=500)
        coins = AmountField(required=False)
        antes = AmountField(required=False)
        counterfeits = PiecesField(Denomination.Kind.NOTE, label="Counterfeit notes", required=False)
        other_slips = serializers.CharField(
            label="Slips that do not belong in this box", max_length=200, required=False, allow_blank=True
        )
        counters = serializers.IntegerField(label="People counting", min_value=2, max_value=5, default=2)
        replaces = RecordField(required=False, help_text="The count in effect that this corrects.")
        reason = ReasonField(required=False)

    def perform(self, ctx: OperationContext, data: dict[str, Any]) -> Record:
        # A page always has the second counter's box, and a blank there says that they found no tips.
        if "tips_recount" in data:
            data["tips_recount"] = data["tips_recount"] or operations.NOTHING
        return operations.count_box(ctx, **data)

    def subjects(self, name: str) -> Sequence[tuple[Any, str]]:
        return [(box.pk, f"Box {box} from {box.table}, {box.day}") for box in queries.waiting_boxes()]

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        box = given["box"]
        correcting = queries.check_countable(box, given.get("replaces"))
        slips = [(slip.pk, queries.as_written(slip)) for slip in slips_in(box)]
        return PageOptions(
            heading=f"Soft count: box {box}",
            facts=[("From", queries.described(box)), ("Gaming day", str(box.day))]
            + ([("Corrects", str(given["replaces"]))] if correcting else []),
            currency=box.table.currency,
            choices={"slips_found": slips},
            omit=set() if slips else {"slips_found"},
            folded={"coins", "antes", "counterfeits", "other_slips", "counters"}
            | (set() if correcting else {"reason"}),
            needed={"reason"} if correcting else set(),
            initial=_as_counted(given["replaces"], box.table.currency) if correcting else {},
            no_totals=True,
        )


def _as_counted(record: Record, currency: Currency) -> dict[str, Any]:
    """A correction replaces the whole count, so it starts from all that the count said."""
    body = SoftCount.objects.get(record=record)
    amounts = {"coins": body.coins, "tips": body.tips, "tips_recount": body.tips, "antes": body.antes}
    return {
        **{part: as_given(record.pieces(part), currency.decimals) for part in ("notes", "plaques")},
        **{name: currency.plain(amount) for name, amount in amounts.items() if amount},
        "counterfeits": as_given(record.pieces(FALSE_NOTES), currency.decimals),
        "slips_found": [
            slip.pk for slip, found in queries.ticked(record, slips_in(body.box)).items() if found
        ],
        "other_slips": body.other_slips,
    }
