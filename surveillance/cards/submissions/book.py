"""The entries of the card control book."""

from collections.abc import Mapping, Sequence
from typing import Any

from rest_framework import serializers

from casino.house.models import Staff
from casino.web.fields import ReasonField
from casino.web.submissions import PageOptions, Proposal, Submission
from casino.web.unusual import at_most
from surveillance.cards import book, fields, queries, states
from surveillance.cards.fields import PouchField, listed, pouch_choices
from surveillance.cards.models import MAX_POUCHES, Place
from surveillance.numbers import MAX_LENGTH
from tables.floor.fields import PitField
from tables.floor.models import Pit, Table

SIGN = "Go on to sign"


def _card_tables(pit: Pit) -> list[Table]:
    return list(pit.tables.filter(active=True, packs__gt=0))


class PouchStockSubmission(Submission):
    """Take new, sealed pouches into the store."""

    code, path, title, button = "pouch-stock", "pouch-stockings", "New pouches into the store", SIGN
    operation = book.stock_pouches
    on_paper = True
    acts_on = ()

    class Input(serializers.Serializer):
        pouches = fields.pouches_field()
        packs = fields.packs_field()

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        return PageOptions(
            facts=[("In the store", listed(list(queries.at_rest(Place.STORE))))],
            initial={"packs": queries.usual_packs()},
            boxes={"pouches": 12},
        )


class PouchIssueSubmission(Submission):
    """Send pouches and spare packs out to a pit. A number that is new to the book is registered."""

    code, path, title, button = "pouch-issue", "pouch-issues", "Issue pouches", SIGN
    operation = book.issue_pouches
    subject = ("pit",)
    on_paper = True
    acts_on = (states.spare_packs,)
    usual = {"spare_packs": at_most(100)}

    class Input(serializers.Serializer):
        pit = PitField()
        pouches = fields.pouches_field(required=False, help_text="From the store, or new to the book.")
        spare_packs = fields.spare_packs_field()
        packs = fields.packs_field()

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        pit = given["pit"]
        packs, tables = queries.usual_packs(pit), _card_tables(pit)
        store = list(queries.at_rest(Place.STORE))
        # A pouch for each table, and one over so that the last draw is still a draw.
        wanted = min(len(tables) + 1, MAX_POUCHES)
        numbers = [pouch.number for pouch in store if pouch.packs == packs][:wanted]
        return PageOptions(
            facts=[
                ("In the store", listed(store)),
                (f"In {pit}", listed(list(queries.at_rest(Place.PIT).filter(pit=pit)))),
                (f"Spare packs in {pit}", str(queries.spare_packs(pit))),
            ],
            initial={"packs": packs},
            folded={"packs"},
            boxes={"pouches": max(wanted, 4)},
            proposals=[Proposal(listed(numbers), {"pouches": numbers}, "From the store")] if numbers else [],
        )


class PouchReturnSubmission(Submission):
    """Bring sealed pouches and spare packs back from a pit to the store."""

    code, path, title, button = "pouch-return", "pouch-returns", "Return pouches", SIGN
    operation = book.return_pouches
    subject = ("pit",)
    on_paper = True
    acts_on = (states.spare_packs,)
    usual = {"spare_packs": at_most(100)}

    class Input(serializers.Serializer):
        pit = PitField()
        pouches = fields.pouches_field(label="Pouches", required=False)
        spare_packs = fields.spare_packs_field()

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        pit, spares = given["pit"], queries.spare_packs(given["pit"])
        out = [p for p in queries.at_rest(Place.PIT, Place.TABLE) if book.is_returnable(p, pit)]
        numbers = [pouch.number for pouch in out if pouch.place == Place.PIT][:MAX_POUCHES]
        everything = Proposal(
            f"All that is in {pit}",
            {"pouches": numbers, "spare_packs": spares},
            f"Pouches: {listed(numbers)}. Spare packs: {spares}",
        )
        return PageOptions(
            facts=[] if out else [(f"Sealed pouches in {pit}", "none")],
            choices={"pouches": pouch_choices(out)},
            omit={name for name, there in (("pouches", out), ("spare_packs", spares)) if not there},
            proposals=[everything] if numbers or spares else [],
        )


class PouchCancelSubmission(Submission):
    """End pouches for good. A pouch that is held needs a reason."""

    code, path, title, button = "pouch-cancel", "pouch-cancellations", "Cancel pouches", SIGN
    operation = book.cancel_pouches
    on_paper = True
    acts_on = ()

    class Input(serializers.Serializer):
        pouches = fields.pouches_field(label="Pouches")
        reason = ReasonField(required=False, help_text="Needed for a pouch that is held.")

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        return PageOptions(
            choices={"pouches": pouch_choices(queries.at_rest(Place.STORE, Place.PIT, Place.HELD))}
        )


class PouchHoldSubmission(Submission):
    """Hold a pouch for investigation, wherever it is."""

    code, path, title, button = "pouch-hold", "pouch-holds", "Hold a pouch", SIGN
    operation = book.hold_pouch
    subject = ("pouch",)
    on_paper = True
    acts_on = (states.pouch,)
    private = True

    class Input(serializers.Serializer):
        pouch = PouchField()
        reason = ReasonField()
        seal = serializers.CharField(
            label="Sealed under", max_length=MAX_LENGTH, required=False, help_text="If it was open."
        )

    def subjects(self, name: str) -> Sequence[tuple[Any, str]]:
        return pouch_choices(queries.at_rest(Place.STORE, Place.PIT, Place.TABLE))

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        pouch = given["pouch"]
        return PageOptions(facts=[("It is", pouch.whereabouts)], folded={"seal"} if pouch.seal else set())


class PouchReleaseSubmission(Submission):
    """End a hold, and put the pouch back in the store."""

    code, path, title, button = "pouch-release", "pouch-releases", "Release a held pouch", SIGN
    operation = book.release_pouch
    subject = ("pouch",)
    on_paper = True
    acts_on = (states.pouch,)
    private = True

    class Input(serializers.Serializer):
        pouch = PouchField()
        reason = ReasonField(help_text="What was found, and what was put right.")
        seal = serializers.CharField(
            label="Re-sealed under", max_length=MAX_LENGTH, required=False, help_text="If it was opened."
        )

    def subjects(self, name: str) -> Sequence[tuple[Any, str]]:
        return pouch_choices(queries.at_rest(Place.HELD))
