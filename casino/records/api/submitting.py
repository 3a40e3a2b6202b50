"""What every write shares: its key, input with nothing left over, and an answer that obeys who may read."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import is_dataclass
from typing import Any, ClassVar, get_origin, get_type_hints

from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers, views
from rest_framework.request import Request
from rest_framework.response import Response

from casino.house.access import staff_of
from casino.house.models import Staff
from casino.house.roles import OVERSIGHT, Roles, in_words
from casino.records.acts import Pin, screen
from casino.records.api.shapes import (
    ReceiptSerializer,
    RecordOrReceiptSerializer,
    RecordSerializer,
    RecordsSerializer,
)
from casino.records.content import contents_of
from casino.records.entries import Entry
from casino.records.fields import SignerField
from casino.records.models import Record
from casino.records.operations import check_readable
from casino.records.registry import FORMS, may_read
from casino.refusals import Invalid

KEY_HEADER = "Idempotency-Key"
_KEY = re.compile("[!-~]{1,100}")
_KEY_PARAMETER = OpenApiParameter(
    KEY_HEADER,
    {"type": "string", "pattern": f"^{_KEY.pattern}$"},
    OpenApiParameter.HEADER,
    required=True,
    description="Made by the client, once for each submission. Sent again, it is done only once.",
)


class Submission(views.APIView):
    """One operation as a route. `route` makes these."""

    roles: ClassVar[Roles]
    entry: ClassVar[Entry]
    Input: ClassVar[type[serializers.Serializer]]

    def post(self, request: Request) -> Response:
        staff, key = staff_of(request), request.headers.get(KEY_HEADER, "")
        if not _KEY.fullmatch(key):
            raise Invalid(
                f"Send an {KEY_HEADER} header of 1 to 100 visible ASCII characters, such as a new UUID.",
                field=KEY_HEADER,
            )
        self._take_pin(request)
        data = valid_input(self.Input, request)
        data.pop("pin", None)
        check_none_is_closed(staff, data.values())
        answer = self.entry.submit(by=staff, key=key, data=data)
        return Response(self.describe(answer, staff), 201)

    def _take_pin(self, request: Request) -> None:
        operation, at = self.entry.operation, screen.get()
        given = request.data.get("pin") if isinstance(request.data, dict) else None
        if at and isinstance(given, str | int):
            at.answer = str(given)
        if operation.only_if is None:
            operation.require_pin(staff_of(request), {})

    def describe(self, answer: Any, staff: Staff) -> Any:
        if self.entry.Output:
            return self.entry.Output(answer).data
        if isinstance(answer, Record):
            return _shown([answer], staff)[0]
        return {"records": _shown(answer or [], staff)}


def check_none_is_closed(staff: Staff, given: Iterable[Any]) -> None:
    """A refusal would name the record, and so tell the pit of a form that is closed to it."""
    for value in given:
        if isinstance(value, list):
            check_none_is_closed(staff, value)
        elif isinstance(value, Record) and FORMS[value.audience].readers <= OVERSIGHT:
            check_readable(staff, value)


def valid_input(shape: type[serializers.Serializer], request: Request) -> dict[str, Any]:
    given = shape(data=request.data)
    if unknown := dict(_unknown_keys(given, request.data)):
        raise serializers.ValidationError(unknown)
    given.is_valid(raise_exception=True)
    return dict(given.validated_data)


def route(
    entry: Entry,
    given: type[serializers.Serializer],
    name: str,
    *,
    base: type[Submission] = Submission,
    also: dict[str, serializers.Field] | None = None,
) -> type[Submission]:
    """`also` are the fields that `base` adds to the answer."""
    answer = _answer_shape(entry, name)
    if also:
        answer = type(_answer_name(name), (answer,), also)
    if entry.operation.pin is not Pin.NONE:
        given = type(given.__name__, (given,), {"__doc__": given.__doc__, "pin": _own_pin()})
    described = extend_schema(
        summary=entry.title,
        description=f"{(entry.__doc__ or '').strip()}\n\nFor the {in_words(entry.roles)}.",
        parameters=[_KEY_PARAMETER],
        request=given,
        responses={201: answer},
    )
    view = type(given.__name__, (base,), {"roles": entry.roles, "entry": entry, "Input": given})
    return described(view)


def _own_pin() -> serializers.Field:
    about = "From a signed-in browser, the PIN or password of whoever is signed in. A token needs none."
    return serializers.CharField(max_length=200, trim_whitespace=False, required=False, help_text=about)


def _answer_name(name: str) -> str:
    return f"{name.title().replace('-', '')}Answer"


def _answer_shape(entry: Entry, name: str) -> type[serializers.BaseSerializer]:
    if entry.Output:
        # Most are called `Output`, and the schema needs a name for each.
        return type(_answer_name(name), (entry.Output,), {})
    answer = get_type_hints(entry.perform)["return"]
    if answer is Any or is_dataclass(answer):
        answer = get_type_hints(entry.operation.work)["return"]
    if get_origin(answer) is list:
        return RecordsSerializer
    return RecordOrReceiptSerializer if _may_be_closed(entry) else RecordSerializer


def _may_be_closed(entry: Entry) -> bool:
    """Whether the operation's folder has a form that some who submit there may not read."""
    folder = entry.operation.work.__module__.split(".")[:2]
    forms = [form for form in FORMS.values() if type(form).__module__.split(".")[:2] == folder]
    return any(entry.roles - form.readers for form in forms)


def _shown(records: Sequence[Record], staff: Staff) -> list[Any]:
    return [
        RecordSerializer(content).data
        if may_read(staff, content.record)
        else ReceiptSerializer(content.record).data
        for content in contents_of(records)
    ]


def _unknown_keys(field: Any, data: Any, path: str = "") -> Iterator[tuple[str, str]]:
    """REST framework passes over a key that it does not know, so a slip of the pen would lose a figure."""
    if isinstance(data, list) and isinstance(field, serializers.ListSerializer | serializers.ListField):
        for index, item in enumerate(data):
            yield from _unknown_keys(field.child, item, f"{path}{index}.")
    elif isinstance(data, dict) and isinstance(field, serializers.Serializer | SignerField):
        known = field.fields if isinstance(field, serializers.Serializer) else dict.fromkeys(["staff", "pin"])
        for key, value in list(data.items())[: len(known) + 1]:
            if key in known:
                yield from _unknown_keys(known[key], value, f"{path}{key}.")
            else:
                yield path + key[:40], f"There is no such field. The fields are: {', '.join(known)}."
