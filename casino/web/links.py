"""What a record's page offers to do, besides signing it, and what a refusal offers instead."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from django.http import HttpRequest
from django.urls import resolve, reverse
from django.utils.translation import ngettext

from casino.records import inbox, signing
from casino.records.content import Content
from casino.records.models import Record
from casino.records.record_types import record_type_of
from casino.web import redirects
from casino.web.access import staff_of
from casino.web.actions import ACTIONS, SlotAction
from casino.web.signature_pad import Pad
from casino.web.submissions import SUBMISSIONS, Submission


class Link(NamedTuple):
    label: str
    url: str


def own_links(request: HttpRequest, record: Record) -> list[Link]:
    staff = staff_of(request)
    return [
        Link(
            offer.label,
            redirects.with_next(request, reverse("submission", args=[offer.code]), **offer.params),
        )
        for offer in record_type_of(record).links(record)
        if staff.holds(SUBMISSIONS[offer.code].roles)
    ]


def alternative_links(request: HttpRequest, submission: Submission, given: Mapping[str, Any]) -> list[Link]:
    """From a submission's refused page: what has to come first, and the table, which shows its next step."""
    staff, links = staff_of(request), []
    for offer in submission.alternatives(given):
        if staff.holds(SUBMISSIONS[offer.code].roles):
            query = {**offer.params, "next": redirects.back_url(request)}
            links.append(Link(offer.label, reverse("submission", args=[offer.code], query=query)))
    if table := given.get("table"):
        url = reverse("table", args=[table.pk])
        if staff.holds(vars(resolve(url).func)["roles"]):
            links.append(Link(f"Go to {table}", url))
    return links


def links_for(request: HttpRequest, content: Content) -> list[Link]:
    """A blocked record's own links are not here: the page shows them beside the reason for the block."""
    own = [] if content.record.standing.blocked else own_links(request, content.record)
    return [*own, *_actions(request, content, at_a_slot=False)]


def slot_action_links(request: HttpRequest, content: Content) -> list[Link]:
    """For when somebody cannot sign."""
    return _actions(request, content, at_a_slot=True)


def _actions(request: HttpRequest, content: Content, *, at_a_slot: bool) -> list[Link]:
    return [
        Link(
            action.label,
            redirects.with_next(request, reverse("record-action", args=[content.record.pk, name])),
        )
        for name, kind in ACTIONS.items()
        if issubclass(kind, SlotAction) == at_a_slot
        and (action := kind().for_record(content)).is_offered(staff_of(request))
    ]


def sign_together_link(request: HttpRequest, contents: Sequence[Content], pad: Pad) -> Link | None:
    """A link that adds the other forms of this kind which wait for the same slot and the same person."""
    shown = [content.record for content in contents]
    named = {record.standing.named.get(pad.slot.code) for record in shown}
    forms, audiences, waiting = {r.form for r in shown}, {r.audience for r in shown}, inbox.current()
    others = [
        record
        for record in waiting.records.values()
        if record.form in forms and record.audience in audiences and record not in shown
        if not record.standing.partner_id and pad.slot in waiting.due[record.pk]
        if record.standing.named.get(pad.slot.code) in named
    ][: max(0, signing.MAX_TOGETHER - len(shown))]
    if not others:
        return None
    many = ngettext("the other waiting form", "the {} other waiting forms", len(others)).format(len(others))
    url = redirects.signing_url(request, [*shown, *others], place=pad.slot.code)
    return Link(f"Sign together with {many} like this", url)
