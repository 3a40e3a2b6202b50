from collections.abc import Mapping, Sequence
from typing import Any

from django.db.models import Q
from rest_framework import serializers

from casino.house.models import Staff
from casino.records import players
from casino.records.entries import Entry, Page
from casino.records.fields import ReasonField
from casino.records.staleness import Given, Watched, of_row
from casino.records.templatetags.figures import moment
from tables.floor.models import Phase
from tables.markers import operations, queries
from tables.markers.fields import CountField, DebtField
from tables.markers.operations.owed import WHO_ENTERS, Way, check_still_owed


def _the_debt(given: Given) -> list[Watched]:
    debt = given["debt"]
    return [of_row(debt, "outstanding", now=lambda: f"Pieces still owed: {debt.outstanding}.")]


class RedeemEntry(Entry):
    """Pay for pieces of a colour that were short, at the table or the cash desk, or enter them as found."""

    code, path, title, button = "redeem-colour", "colour-returns", "Colour returned", "Record the return"
    operation = operations.redeem_colour
    subject = ("debt",)
    on_paper = True
    acts_on = (_the_debt,)

    class Input(serializers.Serializer):
        debt = DebtField(label="Pieces owed", help_text="An `id` from `colours-owed/`.")
        pieces = CountField(label="Pieces returned")
        way = serializers.ChoiceField(Way.choices, label="How")
        reason = ReasonField(label="Where they were found", required=False)

    def subjects(self, name: str) -> Sequence[tuple[Any, str]]:
        return [(each.latest.pk, each.text) for each in queries.owing(Q())]

    def page(self, staff: Staff, given: Mapping[str, Any]) -> Page:
        debt = given["debt"]
        check_still_owed(debt)
        table, currency = debt.table, debt.table.currency
        ways = [way for way in Way if staff.holds(WHO_ENTERS[way])]
        if table.phase != Phase.OPEN and len(ways) > 1:
            ways = [way for way in ways if way != Way.TABLE]
        page = Page(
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
            omit=set() if Way.FOUND in ways else {"reason"},
        )
        if debt.player:
            page.facts.append(("Player", str(debt.player)))
            page.warnings += filter(None, [players.warning(debt.player)])
        alike = queries.owing(Q(table=table, colour=debt.colour))
        if others := sorted({other.latest.redeems_at for other in alike} - {debt.redeems_at}):
            values = " and ".join(map(currency.face, others))
            page.warnings.append(f"Pieces of this colour are also owed at {values}. Check whose these are.")
        return page
