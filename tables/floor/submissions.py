from collections.abc import Mapping
from typing import Any

from rest_framework import serializers

from casino.house.models import Denomination, Staff
from casino.house.queries import denominations
from casino.records.models import Record
from casino.records.operations import OperationContext
from casino.records.slots import DEALER, INSPECTOR
from casino.web.fields import AmountField, NumberField, PlayerField, ReasonField, RecordField, StaffField
from casino.web.submissions import PageOptions, Proposal, Submission
from tables.floor import operations
from tables.floor.models import Click, Table
from tables.floor.queries.boxes import free_box
from tables.floor.queries.people import player_choices
from tables.floor.queries.periods import (
    open_period,
    period_choices,
    watch_box,
    watch_lid,
    watch_live_period,
    watch_period,
)
from tables.floor.serializers import PERIOD_HELP, PeriodField, TableField


class ClickSubmission(Submission):
    """Note cash or plaques dropped at a table, with the player if known. To strike an entry out, void it."""

    code, path, title, button = "click", "clicks", "Clicker", "Add to the clicker"
    operation = operations.click
    subject = ("table",)
    carried = ("replaces",)
    on_paper = True
    acts_on = (watch_live_period,)
    outlasts_page = True

    class Input(serializers.Serializer):
        table = TableField()
        player = PlayerField(required=False, allow_null=True)
        amount = AmountField()
        kind = serializers.ChoiceField(Click.Kind.choices, label="Dropped", default=Click.Kind.CASH)
        period = PeriodField(required=False, help_text=PERIOD_HELP)
        replaces = RecordField(
            required=False, help_text="An entry to correct. Its player stays unless `player` is given."
        )
        reason = ReasonField(required=False)

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        table = given["table"]
        page = PageOptions(currency=table.currency, choices={"player": player_choices(table)})
        if replaced := given.get("replaces"):
            was = operations.corrected_click(replaced, table)
            page.heading = f"Correct {replaced}"
            page.facts = [("Was", replaced.summary), ("Signed by", "a manager and a witness")]
            amount = table.currency.plain(replaced.amount)
            page.initial = {"player": was.player_id, "amount": amount, "kind": was.kind}
            page.needed, page.omit = {"reason"}, {"period", "paper_number", "happened_at"}
            return page
        page.choices["period"] = period_choices(table)
        page.initial, page.on_paper, page.omit = {"kind": Click.Kind.CASH}, {"period"}, {"reason"}
        page.proposals, page.leading = usual_drops(table), {"player"}
        page.from_paper = not table.in_play
        return page

    def perform(self, ctx: OperationContext, data: dict[str, Any]) -> Record:
        if "replaces" in data and "player" not in data:
            was = Click.objects.filter(record=data["replaces"]).first()
            data["player"] = was and was.player
        return operations.click(ctx, **data)


def usual_drops(table: Table) -> list[Proposal]:
    """One tap each: the largest notes, a few of the very largest, and one of each plaque."""
    currency = table.currency
    notes = [d.value for d in denominations(currency, Denomination.Kind.NOTE) if d.active][:3]
    cash = sorted({*notes, *(notes[0] * n for n in (2, 3, 5, 10) if notes)})
    plaques = sorted(d.value for d in denominations(currency, Denomination.Kind.PLAQUE) if d.active)
    return [
        Proposal(currency.face(value), {"amount": currency.plain(value), "kind": kind.value}, kind.label)
        for kind, values in ((Click.Kind.CASH, cash), (Click.Kind.PLAQUES, plaques))
        for value in values
    ]


class LidSubmission(Submission):
    """Lock or unlock the lid of an idle table."""

    code, path, title, button = "lid", "lids", "Lid", "Go on to sign"
    operation = operations.turn_lid
    subject = ("table",)
    on_paper = True
    acts_on = (watch_lid, watch_period)

    class Input(serializers.Serializer):
        table = TableField()
        locked = serializers.BooleanField(label="Lock the lid")

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        locked = given["table"].lid_locked
        return PageOptions(
            facts=[("The lid is", "locked" if locked else "unlocked")], initial={"locked": not locked}
        )


class BoxChangeSubmission(Submission):
    """Change a full or jammed drop box, with no count."""

    code, path, title, button = "box-change", "box-changes", "Box change", "Go on to sign"
    operation = operations.change_box
    subject = ("table",)
    on_paper = True
    acts_on = (watch_box, watch_period)

    class Input(serializers.Serializer):
        table = TableField()
        box = NumberField(label="Box put on", required=False)
        reason = ReasonField()

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        table = given["table"]
        open_period(table, lid_may_be_locked=True)
        return PageOptions(facts=[("Box taken off", str(table.box))], initial={"box": free_box(table)})

    def paper_page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        return PageOptions(facts=[("Box taken off", "the one that was on at the paper’s time")])


def staff_at(table: Table) -> dict[str, str]:
    """Who is posted there, as a page's initial values."""
    posted = {"dealer": table.dealer, "inspector": table.inspector}
    return {field: staff.number for field, staff in posted.items() if staff and staff.active}


class PostingSubmission(Submission):
    """Say who deals and inspects at a table now."""

    code, path, title, button = "posting", "postings", "Staff at the table", "Save"
    operation = operations.post_staff
    subject = ("table",)
    edits = Table

    class Input(serializers.Serializer):
        table = TableField()
        dealer = StaffField(DEALER.roles, required=False)
        inspector = StaffField(INSPECTOR.roles | INSPECTOR.stand_ins, required=False)

    class Output(serializers.Serializer):
        table = serializers.CharField(source="name")
        dealer = serializers.CharField(source="dealer.number", allow_null=True)
        inspector = serializers.CharField(source="inspector.number", allow_null=True)

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        return PageOptions(initial=staff_at(given["table"]))
