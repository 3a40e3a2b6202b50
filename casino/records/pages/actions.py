"""The less usual things that are done to a record. Each is an entry whose subject is in its path."""

from collections.abc import Mapping, Sequence
from typing import Any

from rest_framework import serializers

from casino.house.models import Staff
from casino.house.queries import active_staff
from casino.house.roles import MANAGERS, PIT_LEADERS, Role
from casino.records import operations, signing
from casino.records.acts import Act
from casino.records.content import Content, PlaceView
from casino.records.declarations import VoidForm
from casino.records.entries import Entry, Page
from casino.records.fields import ReasonField, SignerField, StaffField
from casino.records.models import Record, Status
from casino.records.pages.pad import vacancies_of
from casino.records.places import PLACES
from casino.records.registry import may_read
from casino.records.staleness import Given, Watched, of_row, standing_of
from casino.refusals import Refused


class Action(Entry):
    # What the link to it says.
    label: str

    def __init__(self, content: Content, back: str = "") -> None:
        self.content, self.record, self.back = content, content.record, back

    def check(self) -> None:
        """Refuse, if there is no point in offering it."""

    def is_offered(self, staff: Staff) -> bool:
        try:
            self.check()
        except Refused:
            return False
        return staff.holds(self.roles)

    def serializer(self) -> type[serializers.Serializer]:
        return self.Input

    def watched(self, staff: Staff, given: Given) -> list[Watched]:
        """To void a form that has since taken effect is not what was meant."""
        record = Record.objects.select_related("standing").get(pk=self.record.pk)
        kept = of_row(record.standing, "named_codes", now=lambda: f"Someone else now finishes {record}.")
        return [standing_of(record), kept]

    def page(self, staff: Staff, given: Mapping[str, Any]) -> Page:
        self.check()
        facts = [(self.record.label, self.record.summary)]
        if partner := self.record.standing.partner:
            facts.append(("Together with", partner.label))
        return Page(heading=f"{self.title} · {self.record}", facts=facts)


class Void(Action):
    title, label, button = "Void", "Void", "Void it"
    operation = operations.void

    class Input(serializers.Serializer):
        reason = ReasonField(
            help_text="The form keeps its number, and stays in its register, struck through."
        )
        signer = SignerField(operations.VOIDERS, label="Voided by")

    def __init__(self, content: Content, back: str = "") -> None:
        super().__init__(content, back)
        if self.record.form == VoidForm.code:
            self.label = "Withdraw this void"

    def check(self) -> None:
        operations.check_voidable(self.record)

    def page(self, staff: Staff, given: Mapping[str, Any]) -> Page:
        page, places = super().page(staff, given), operations.places_to_void(self.record)
        readers = [s for s in active_staff() if s.holds(operations.VOIDERS) and may_read(s, self.record)]
        able = [person for person in readers if any(place.admits(person) for place in places)]
        able.sort(key=lambda person: person != staff)
        page.choices["signer"] = [(person.number, str(person)) for person in able]
        return page

    def perform(self, act: Act, data: dict[str, Any]) -> Any:
        return operations.void(act, record=self.record, **data)


class PlaceField(serializers.ChoiceField):
    def __init__(self) -> None:
        super().__init__([(code, place.label) for code, place in PLACES.items()])


class AtAPlace(Action):
    """Done to one of a form's empty places."""

    def suits(self, view: PlaceView) -> bool:
        return view.due and not view.place.approval

    @property
    def views(self) -> Sequence[PlaceView]:
        return [view for view in self.content.places if self.suits(view)]

    def check(self) -> None:
        if not self.views:
            raise Refused(f"{self.record} has no empty place for which that can be done.")

    def page(self, staff: Staff, given: Mapping[str, Any]) -> Page:
        page = super().page(staff, given)
        page.choices["place"] = [(view.place.code, view.place.label) for view in self.views]
        if len(self.views) == 1:
            page.initial["place"] = self.views[0].place.code
        return page

    def perform(self, act: Act, data: dict[str, Any]) -> Any:
        together = filter(None, [self.record, self.record.standing.partner])
        return super().perform(act, {**data, "shown": [signing.Shown.of(record) for record in together]})


class Nobody(AtAPlace):
    title, label, button = "Nobody available", "Nobody available", "Mark the place"
    operation = signing.mark_nobody

    class Input(serializers.Serializer):
        place = PlaceField()
        reason = ReasonField(help_text="This is an exception, and goes into the day's report.")
        signer = SignerField(PIT_LEADERS | {Role.SURVEILLANCE}, label="Marked by")

    def suits(self, view: PlaceView) -> bool:
        return super().suits(view) and view.named is None


class Attest(AtAPlace):
    title, label, button = "Attest", "Attest for someone who has left", "Attest"
    operation = signing.attest

    class Input(serializers.Serializer):
        place = PlaceField()
        absent = StaffField(label="Who did the work")
        reason = ReasonField(help_text="This is an exception, and goes into the day's report.")
        manager = SignerField(MANAGERS)
        witness = SignerField()

    def page(self, staff: Staff, given: Mapping[str, Any]) -> Page:
        page = super().page(staff, given)
        roles = {role for view in self.views for role in view.place.roles | view.place.stand_ins}
        able = [person for person in Staff.objects.all() if not roles.isdisjoint(person.roles)]
        page.choices["absent"] = [
            (person.number, str(person) if person.active else f"{person}, switched off")
            for person in sorted(able, key=lambda person: not person.active)
        ]
        return page


class Override(AtAPlace):
    title, label, button = "Change of staff", "Let someone else finish", "Change the name"
    operation = operations.override

    class Input(serializers.Serializer):
        place = PlaceField()
        staff = StaffField(label="Who finishes it")
        reason = ReasonField(help_text="This is an exception, and goes into the day's report.")
        signer = SignerField(MANAGERS, label="Manager")

    def suits(self, view: PlaceView) -> bool:
        return self.record.status == Status.PENDING and bool(view.named) and not view.signature

    def page(self, staff: Staff, given: Mapping[str, Any]) -> Page:
        page = super().page(staff, given)
        page.facts += [(f"{view.place.label} who began it", str(view.named)) for view in self.views]
        empty = vacancies_of([self.content])[self.record.pk]
        freed = [(view, empty.without_name(view.place)) for view in self.views]
        able = [s for s in active_staff() if any(s != v.named and e.is_open_to(s, v.place) for v, e in freed)]
        page.choices["staff"] = [(person.number, str(person)) for person in able]
        return page

    def perform(self, act: Act, data: dict[str, Any]) -> Any:
        return operations.override(act, record=self.record, **data)

    def after(self, answer: Any) -> str | None:
        return self.back


ACTIONS: Mapping[str, type[Action]] = {"nobody": Nobody, "attest": Attest, "override": Override, "void": Void}
