from collections.abc import Mapping, Sequence
from typing import Any

from django.db.models import Q
from rest_framework import serializers

from casino.house.models import Staff
from casino.records import players
from casino.refusals import Invalid
from casino.web.fields import PlayerField, ReasonField, RecordField
from casino.web.staleness import Given, Watched, of_row
from casino.web.submissions import PageOptions, Submission
from casino.web.templatetags.figures import moment
from tables.colours import operations, queries
from tables.colours.fields import CountField, DebtField
from tables.colours.operations.owed import WHO_ENTERS, Way, check_still_owed, payment_on
from tables.floor.models import Phase
from tables.players.submissions import PlayerSubmission


def _the_debt(given: Given) -> list[Watched]:
    debt = given["debt"]
    return [of_row(debt, "outstanding", now=lambda: f"Pieces still owed: {debt.outstanding}.")]


class RedeemSubmission(Submission):
    """Pay for pieces of a colour that were short, at the table or the cash desk, or enter them as found."""

    code, path, title, button = "redeem-colour", "colour-returns", "Colour returned", "Record the return"
    operation = operations.redeem_colour
    subject = ("debt",)
    on_paper = True
    acts_on = (_the_debt,)
    may_answer_receipt = True

    class Input(serializers.Serializer):
        debt = DebtField(label="Pieces owed", help_text="An `id` from `colours-owed/`.")
        pieces = CountField(label="Pieces returned")
        way = serializers.ChoiceField(Way.choices, label="How")
        reason = ReasonField(label="Where they were found", required=False)
        player = PlayerField(
            label="Paid at the cash desk to",
            required=False,
            help_text="For the cash log. By default, the player who had the colour.",
        )

    def subjects(self, name: str) -> Sequence[tuple[Any, str]]:
        return [(each.latest.pk, each.text) for each in queries.owing(Q())]

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        debt = given["debt"]
        check_still_owed(debt)
        table, currency = debt.table, debt.table.currency
        ways = [way for way in Way if staff.holds(WHO_ENTERS[way])]
        if table.phase != Phase.OPEN and len(ways) > 1:
            ways = [way for way in ways if way != Way.TABLE]
        page = PageOptions(
            heading=f"Returned: {debt.colour} from {table}",
            facts=[
                ("Pieces owed", str(debt.outstanding)),
                ("Pay for each", f"{currency} {currency.show(debt.redeems_at)}"),
                ("For them all", f"{currency} {currency.show(debt.owed)}"),
                ("Short since", moment(debt.record.happened_at)),
            ],
            currency=currency,
            choices={"way": [(way.value, way.label) for way in ways]},
            initial={"pieces": debt.outstanding, "way": ways[0].value},
            omit={name for name, way in (("reason", Way.FOUND), ("player", Way.DESK)) if way not in ways},
        )
        if debt.player:
            page.initial["player"] = debt.player.pk
            page.facts.append(("Player", str(debt.player)))
            page.warnings += filter(None, [players.warning(debt.player)])
        alike = queries.owing(Q(table=table, colour=debt.colour))
        if others := sorted({other.latest.redeems_at for other in alike} - {debt.redeems_at}):
            values = " and ".join(map(currency.face, others))
            page.warnings.append(f"Pieces of this colour are also owed at {values}. Check whose these are.")
        return page


class NamePayeeSubmission(PlayerSubmission):
    """Say who the cash desk paid on a colour return, in place of anyone named before."""

    code, path, title = "name-payee", "colour-return-payees", "Who was paid"
    operation = operations.name_payee
    subject = ("record",)
    acts_on = ()

    class Input(serializers.Serializer):
        record = RecordField(help_text="A colour return that was paid at the cash desk.")
        player = PlayerField()

    def subjects(self, name: str) -> Sequence[tuple[Any, str]]:
        raise Invalid("Open the colour return, or find its payment in the cash log.")

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        record = given["record"]
        facts = [
            ("Paid", f"{record.currency} {record.currency.show(record.amount)}" if record.amount else ""),
            ("Now put down to", str(payment_on(record).player or "nobody")),
            (record.label, record.summary),
        ]
        return PageOptions(facts=facts)
