"""A record's page, and the page of several that are signed together."""

import re
from collections.abc import Sequence

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import render
from django.views.decorators.debug import sensitive_post_parameters
from rest_framework import serializers

from casino.house.access import allow, require, staff_of
from casino.house.models import Staff
from casino.house.roles import EVERYONE
from casino.records import canonical, signing
from casino.records.acts import Act, KeyReused
from casino.records.attachments.views import files_of
from casino.records.content import Content, contents_of
from casino.records.declarations import VoidForm
from casino.records.fields import SignerField
from casino.records.models import Record, Status
from casino.records.operations import check_readable
from casino.records.pages import controls, offers, onward
from casino.records.pages.actions import ACTIONS
from casino.records.pages.entering import Visit
from casino.records.pages.forms import submission_key
from casino.records.pages.pad import pad_for, vacancies_of
from casino.records.pages.sheets import sheets_of
from casino.records.pages.subjects import Subject
from casino.records.places import PLACES, Place
from casino.records.registry import form_of
from casino.refusals import Invalid, Refused

_KEYS = re.compile("[0-9]{1,18}(,[0-9]{1,18})*")


@allow(EVERYONE)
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
    back = onward.to_sign(request, [content.record])
    return Visit(request, ACTIONS[action](content, back), Subject(), back=back).respond()


def _read(request: HttpRequest, keys: Sequence[int]) -> list[Content]:
    """These records and their partners, if the viewer may read them all."""
    records = Record.objects.select_related("standing__partner").in_bulk([k for k in keys if k < 2**63])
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
        _sign(request, contents)
    except Refused as refusal:
        return _show(request, contents_of(content.record for content in contents), refusal)
    records = list(Record.objects.whole().filter(pk__in=[c.record.pk for c in contents]).order_by("pk"))
    if any(record.status == Status.PENDING for record in records):
        return HttpResponseRedirect(onward.to_sign(request, [c.record for c in contents]) + "#pad")
    messages.success(request, f"Signed: {onward.described(records)}")
    return HttpResponseRedirect(_after_signing(request, records))


def _after_signing(request: HttpRequest, records: Sequence[Record]) -> str:
    """Back where they came from, but by way of a form just voided if it can be written again."""
    if len(records) == 1 and records[0].form == VoidForm.code:
        voided = Record.objects.whole().filter(standing__voided_by=records[0], standing__partner=None).first()
        if voided and offers.own_links(request, voided):
            return onward.to_sign(request, [voided])
    return onward.way_back(request)


def _sign(request: HttpRequest, contents: Sequence[Content]) -> None:
    sent = request.POST
    place, seen = PLACES.get(sent.get("place", "")), set(sent.getlist("shown"))
    shown = [content for content in contents if f"{content.record.pk}:{content.record.digest}" in seen]
    if place is None or not shown or len(shown) < len(seen):
        raise Refused("That is not the form that was shown. Read it again, and sign.")
    try:
        signer = SignerField().run_validation({"staff": sent.get("signer"), "pin": sent.get("signer:pin")})
    except serializers.ValidationError as error:
        raise Invalid(controls.in_words(error.detail)) from error
    # In a round of several tables each dealer signs their own. With none of their own, signing says why not.
    theirs = _theirs(shown, signer.staff, place) or shown
    signing.sign(
        Act(staff_of(request), submission_key(sent.get("_key", ""))),
        shown=[signing.Shown.of(content.record) for content in theirs],
        place=place.code,
        signer=signer,
    )


def _theirs(shown: Sequence[Content], staff: Staff, place: Place) -> list[Content]:
    """With those that they have signed there, so that a PIN which is sent twice is the same submission."""
    empty = vacancies_of(shown)
    return [
        content
        for content in shown
        if empty[content.record.pk].is_open_to(staff, place)
        or any(v.place == place and v.signature and v.signature.staff_id == staff.pk for v in content.places)
    ]


def _fingerprint(contents: Sequence[Content]) -> str:
    """Changes whenever the page would."""
    states = [
        (
            s.status,
            s.blocked,
            s.awaiting_id,
            s.concealed,
            s.named_codes,
            [bool(v.signature) for v in c.places],
        )
        for c in contents
        for s in [c.record.standing]
    ]
    return canonical.sha256(repr(states))[:16]


def _show(request: HttpRequest, contents: Sequence[Content], refusal: Refused | None = None) -> HttpResponse:
    staff, records = staff_of(request), [content.record for content in contents]
    given = request.POST if refusal else request.GET
    pad = pad_for(contents, staff, place=given.get("place", ""), chosen=given.get("signer", ""))
    is_one = len(records) == 1 or (len(records) == 2 and records[0].standing.partner_id == records[1].pk)
    same_place = pad and pad.place.code == given.get("place") and not isinstance(refusal, KeyReused)
    context = {
        "heading": onward.listed(records) if len(records) <= 2 else f"{len(records)} forms",
        "sheets": sheets_of(request, contents),
        "files": files_of(records[0], staff) if is_one and form_of(records[0]).takes_files else None,
        "case_page": form_of(records[0]).case_page(records[0], staff) if is_one else None,
        "side_by_side": is_one and len(records) == 2 and not pad,
        "pad": pad,
        "together": offers.together(request, contents, pad) if pad else None,
        "links": offers.links_for(request, contents[0]) if is_one else [],
        "ways_round": offers.ways_round(request, contents[0]) if is_one else [],
        "key": submission_key(request.POST.get("_key", "") if same_place else ""),
        "refusal": refusal,
        "here": onward.to_sign(request, records),
        "poll": onward.to_sign(request, records, seen=_fingerprint(contents)),
        "is_live": any(r.status == Status.PENDING or r.standing.awaiting_id for r in records),
        "back": onward.way_back(request),
        "next": onward.asked_for(request),
    }
    template = "records/signing.html" if "HX-Request" in request.headers else "records/record.html"
    return render(request, template, context, status=refusal.status if refusal else 200)
