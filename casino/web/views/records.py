"""A record's page, and the page of several that are signed together."""

import re
from collections.abc import Sequence
from typing import cast

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseRedirect, QueryDict
from django.shortcuts import render
from django.views.decorators.debug import sensitive_post_parameters
from rest_framework import serializers

from casino.house import rows
from casino.house.models import Staff
from casino.house.queries import require
from casino.house.roles import EVERYONE, PIT_STAFF, VISITORS
from casino.records import canonical, signing
from casino.records.content import Content, contents_of
from casino.records.models import Record, Status
from casino.records.models.records import whole_records
from casino.records.operations import KeyReused, OperationContext
from casino.records.queries import rounds_for
from casino.records.record_types import check_readable, record_type_of
from casino.records.slots import SLOTS, SignatureSlot, Vacancies
from casino.records.voids import VoidType
from casino.refusals import Invalid, Refused
from casino.web import controls, links, redirects
from casino.web.access import allow, is_refresh, staff_of
from casino.web.actions import ACTIONS
from casino.web.fields import SignerField
from casino.web.forms import submission_key
from casino.web.sheets import sheets_of
from casino.web.signature_pad import Choices, is_own, pad_for, vacancies_of
from casino.web.views.attachments import files_of
from casino.web.views.submissions import Subject, SubmissionPage

_KEYS = re.compile("[0-9]{1,18}(,[0-9]{1,18})*")
NOT_AS_SHOWN = "That is not the form that was shown. Read it again, and sign."


class OthersTables(Refused):
    """With no script to move the ticks, another name was chosen under them."""


@allow(EVERYONE | VISITORS)
@sensitive_post_parameters()
def record_page(request: HttpRequest, pk: int) -> HttpResponse:
    return _respond(request, _read(request, [pk]))


@allow(EVERYONE)
@sensitive_post_parameters()
def sign_page(request: HttpRequest) -> HttpResponse:
    listed = request.GET.get("records", "")
    if not _KEYS.fullmatch(listed) or listed.count(",") >= signing.MAX_TOGETHER:
        raise Invalid(f"Open from 1 to {signing.MAX_TOGETHER} forms together, from Waiting for me.")
    return _respond(request, _read(request, [int(key) for key in listed.split(",")]))


@allow(EVERYONE)
@sensitive_post_parameters()
def action_page(request: HttpRequest, pk: int, action: str) -> HttpResponse:
    """Open to whoever holds one of `ACTIONS[action].operation.roles`, and may read the record."""
    if action not in ACTIONS:
        raise Http404
    require(staff_of(request), ACTIONS[action].operation.roles)
    content = _read(request, [pk])[0]
    back = redirects.signing_url(request, [content.record])
    submission = ACTIONS[action]().for_record(content)
    onward = back if submission.returns_to_record else ""
    return SubmissionPage(
        request, submission, Subject(submission.preset()), back=back, onward=onward
    ).respond()


def _read(request: HttpRequest, keys: Sequence[int]) -> list[Content]:
    """These records and their partners, if the viewer may read them all."""
    records = rows.in_bulk(Record, [k for k in keys if k < 2**63])
    rows.follow_all(records.values(), "standing", "partner")
    if len(records) < len(set(keys)):
        raise Http404
    pairs = [(records[key], records[key].standing.partner) for key in keys]
    shown = list(dict.fromkeys(record for pair in pairs for record in pair if record))
    for record in shown:
        check_readable(staff_of(request), record)
    return contents_of(shown)


def _respond(request: HttpRequest, contents: Sequence[Content]) -> HttpResponse:
    if request.method != "POST":
        if request.GET.get("seen") == _fingerprint(contents):
            return HttpResponse(status=204)
        return _show(request, contents)
    require(staff_of(request), signing.sign.roles)
    try:
        signer = _sign(request, contents)
    except Refused as refusal:
        return _show(request, contents_of(content.record for content in contents), refusal)
    records = whole_records([content.record.pk for content in contents])
    if any(record.status == Status.PENDING for record in records) and not _is_done(request, signer, records):
        return HttpResponseRedirect(redirects.signing_url(request, [c.record for c in contents]) + "#pad")
    messages.success(request, f"Signed: {redirects.described(records)}")
    return HttpResponseRedirect(_after_signing(request, records))


def _is_done(request: HttpRequest, signer: Staff, records: Sequence[Record]) -> bool:
    """Whether they have signed other people's forms at their own desk, and so go back to what is waiting.

    In the pit, and on a form of their own, the screen goes on to the next signer.
    """
    viewer = staff_of(request)
    if signer != viewer or viewer.holds(PIT_STAFF) or not redirects.next_url(request):
        return False
    waiting = {record.pk for each in rounds_for(viewer) for record in each.records}
    return not any(record.author_id == viewer.pk or record.pk in waiting for record in records)


def _after_signing(request: HttpRequest, records: Sequence[Record]) -> str:
    """Back where they came from, but by way of a form just voided if it can be written again."""
    if len(records) == 1 and records[0].form == VoidType.code:
        voided = Record.objects.whole().filter(standing__voided_by=records[0], standing__partner=None).first()
        if voided and links.own_links(request, voided):
            return redirects.signing_url(request, [voided])
    return redirects.back_url(request)


def _sign(request: HttpRequest, contents: Sequence[Content]) -> Staff:
    sent = request.POST
    places = {code: _shown(contents, sent.getlist(f"shown:{code}")) for code in sent.getlist("also")}
    first = sent.get("place", "")
    places = {first: _shown(contents, sent.getlist("shown")), **places}
    if not (places[first] and all(code in SLOTS for code in places)):
        raise Refused(NOT_AS_SHOWN)
    left_out = set(sent.getlist("tables")) - set(sent.getlist("table"))
    places = {
        code: [c for c in some if str(c.record.table_id) not in left_out] for code, some in places.items()
    }
    if not places[first]:
        raise Invalid("Tick the tables that you sign for.")
    their_tables, _, proposed = sent.get("ticked_for", "").partition(":")
    if proposed and proposed != sent.get("signer") and their_tables.split() == sent.getlist("table"):
        raise OthersTables("The tables that were ticked are someone else’s. Check the ticks, and sign again.")
    try:
        signer = SignerField().run_validation({"staff": sent.get("signer"), "pin": sent.get("signer:pin")})
    except serializers.ValidationError as error:
        raise Invalid(controls.error_text(error.detail)) from error
    empty, wanted = vacancies_of(contents), []
    for code, some in places.items():
        theirs = [c for c in some if _is_theirs(c, empty[c.record.pk], signer.staff, SLOTS[code])]
        # With none of the pad's own slot open to them, signing says why not.
        theirs = theirs or (some if code == first else [])
        if theirs and (code == first or is_own(signer.staff, SLOTS[code])):
            wanted.append(signing.ShownPlace(code, [signing.Shown.of(content.record) for content in theirs]))
    ctx = OperationContext(staff_of(request), submission_key(sent.get("_key", "")))
    if wanted[1:]:
        signing.sign_several(ctx, places=wanted, signer=signer)
    else:
        signing.sign(ctx, shown=wanted[0].shown, place=first, signer=signer)
    return cast(Staff, signer.staff)


def _shown(contents: Sequence[Content], seen: Sequence[str]) -> list[Content]:
    shown = [content for content in contents if f"{content.record.pk}:{content.record.digest}" in seen]
    if len(shown) < len(set(seen)):
        raise Refused(NOT_AS_SHOWN)
    return shown


def _is_theirs(content: Content, empty: Vacancies, staff: Staff, slot: SignatureSlot) -> bool:
    """Whether this person may fill the slot, or has: a PIN sent twice must be the same submission."""
    return empty.is_open_to(staff, slot) or any(
        v.slot == slot and v.signature and v.signature.staff_id == staff.pk for v in content.slots
    )


def _choices(given: QueryDict, *, afresh: bool) -> Choices:
    has_tables = not afresh and ("tables" in given or "table" in given)
    return Choices(
        given.get("place", ""),
        given.get("signer", ""),
        given.getlist("table") if has_tables else None,
        set(given.getlist("offered")) - set(given.getlist("also")),
    )


def _fingerprint(contents: Sequence[Content]) -> str:
    """Changes whenever the page would."""
    states = [
        (
            s.status,
            s.blocked,
            s.awaiting_id,
            s.concealed,
            s.named_codes,
            [bool(v.signature) for v in c.slots],
        )
        for c in contents
        for s in [c.record.standing]
    ]
    return canonical.sha256(repr(states))[:16]


def _show(request: HttpRequest, contents: Sequence[Content], refusal: Refused | None = None) -> HttpResponse:
    staff, records = staff_of(request), [content.record for content in contents]
    given = request.POST if refusal else request.GET
    pad = pad_for(contents, staff, _choices(given, afresh=isinstance(refusal, OthersTables)))
    signs = pad.signs if pad else {}
    is_one = len(records) == 1 or (len(records) == 2 and records[0].standing.partner_id == records[1].pk)
    same_slot = pad and pad.slot.code == given.get("place") and not isinstance(refusal, KeyReused)
    context = {
        "heading": redirects.listed(records) if len(records) <= 2 else f"{len(records)} forms",
        # What the next PIN signs comes first, where its signer can read it.
        "sheets": [
            (sheet, signs.get(sheet.content.record.pk))
            for sheet in sheets_of(request, sorted(contents, key=lambda each: each.record.pk not in signs))
        ],
        "files": files_of(records[0], staff) if is_one and record_type_of(records[0]).takes_files else None,
        "case_page": record_type_of(records[0]).case_page(records[0], staff) if is_one else None,
        "may_be_linked": is_one and not record_type_of(records[0]).is_closed,
        "side_by_side": is_one and len(records) == 2 and not pad,
        "pad": pad,
        "together": links.sign_together_link(request, contents, pad) if pad else None,
        "links": links.links_for(request, contents[0]) if is_one else [],
        "slot_actions": links.slot_action_links(request, contents[0]) if is_one else [],
        "key": submission_key(request.POST.get("_key", "") if same_slot else ""),
        "refusal": refusal,
        "here": redirects.signing_url(request, records),
        "poll": redirects.signing_url(request, records, seen=_fingerprint(contents)),
        "is_live": any(r.status == Status.PENDING or r.standing.awaiting_id for r in records),
        "back": redirects.back_url(request),
        "next": redirects.next_url(request),
    }
    template = "records/signing.html" if is_refresh(request) else "records/record.html"
    return render(request, template, context, status=refusal.status if refusal else 200)
