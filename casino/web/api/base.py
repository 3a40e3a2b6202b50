"""The API's base views: a write with its key and its strict input, and a list."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, ClassVar

from drf_spectacular.utils import inline_serializer
from rest_framework import generics, negotiation, serializers, views
from rest_framework.request import Request
from rest_framework.response import Response

from casino.house.models import Staff
from casino.house.roles import OVERSIGHT, Roles
from casino.records.content import contents_of
from casino.records.models import Record
from casino.records.operations import screen
from casino.records.record_types import RECORD_TYPES, check_readable, may_read
from casino.refusals import Invalid
from casino.web.access import staff_of
from casino.web.api.serializers import (
    ReceiptSerializer,
    RecordSerializer,
)
from casino.web.fields import SignerField
from casino.web.pagination import CursorPagination
from casino.web.submissions import Submission

KEY_HEADER = "Idempotency-Key"
KEY_PATTERN = re.compile("[!-~]{1,100}")


class SubmissionView(views.APIView):
    """One operation as a route. `routes.submission_view` makes these."""

    roles: ClassVar[Roles]
    submission: ClassVar[Submission]
    Input: ClassVar[type[serializers.Serializer]]

    def post(self, request: Request) -> Response:
        staff, key = staff_of(request), request.headers.get(KEY_HEADER, "")
        if not KEY_PATTERN.fullmatch(key):
            raise Invalid(
                f"Send an {KEY_HEADER} header of 1 to 100 visible ASCII characters, such as a new UUID.",
                field=KEY_HEADER,
            )
        self._take_pin(request)
        data = validated_body(self.Input, request)
        data.pop("pin", None)
        check_none_is_closed(staff, data.values())
        answer = self.submission.for_request(request._request).submit(by=staff, key=key, data=data)
        return Response(self.describe(answer, staff), 201)

    def _take_pin(self, request: Request) -> None:
        operation, at = self.submission.operation, screen.get()
        given = request.data.get("pin") if isinstance(request.data, dict) else None
        if at and isinstance(given, str | int):
            at.answer = str(given)
        if operation.only_if is None:
            operation.require_pin(staff_of(request), {})

    def describe(self, answer: Any, staff: Staff) -> Any:
        if self.submission.Output:
            return self.submission.Output(answer).data
        if isinstance(answer, Record):
            return _shown([answer], staff)[0]
        return {"records": _shown(answer or [], staff)}


def check_none_is_closed(staff: Staff, given: Iterable[Any]) -> None:
    """A refusal would name the record, and so tell the pit of a form that it may not read."""
    for value in given:
        if isinstance(value, list):
            check_none_is_closed(staff, value)
        elif isinstance(value, Record) and RECORD_TYPES[value.audience].readers <= OVERSIGHT:
            check_readable(staff, value)


def validated_body(serializer_class: type[serializers.Serializer], request: Request) -> dict[str, Any]:
    given = serializer_class(data=request.data)
    if unknown := dict(_unknown_keys(given, request.data)):
        raise serializers.ValidationError(unknown)
    given.is_valid(raise_exception=True)
    return dict(given.validated_data)


def _shown(records: Sequence[Record], staff: Staff) -> list[Any]:
    return [
        RecordSerializer(content).data
        if may_read(staff, content.record)
        else ReceiptSerializer(content.record).data
        for content in contents_of(records)
    ]


def _unknown_keys(field: Any, data: Any, path: str = "") -> Iterator[tuple[str, str]]:
    """REST framework ignores a key that it does not know, so a typo would lose a figure."""
    if isinstance(data, list) and isinstance(field, serializers.ListSerializer | serializers.ListField):
        for index, item in enumerate(data):
            yield from _unknown_keys(field.child, item, f"{path}{index}.")
    elif isinstance(data, dict) and isinstance(field, serializers.DictField):
        for key, item in data.items():
            yield from _unknown_keys(field.child, item, f"{path}{key[:40]}.")
    elif isinstance(data, dict) and isinstance(field, serializers.Serializer | SignerField):
        known = field.fields if isinstance(field, serializers.Serializer) else dict.fromkeys(["staff", "pin"])
        for key, value in list(data.items())[: len(known) + 1]:
            if key in known:
                yield from _unknown_keys(known[key], value, f"{path}{key}.")
            else:
                yield path + key[:40], f"There is no such field. The fields are: {', '.join(known)}."


class FileByURL(negotiation.DefaultContentNegotiation):
    """The URL names the kind of file, whatever `Accept` says. A refusal is JSON."""

    def select_renderer(self, request: Request, renderers: Any, format_suffix: str | None = None) -> Any:
        return renderers[0], renderers[0].media_type


class ListView(generics.ListAPIView):
    roles: Roles
    filterset_class: Any = None
    pagination_class = CursorPagination


def results_of(name: str, row: type[serializers.BaseSerializer]) -> serializers.Serializer:
    """A list that is never long enough to need pages."""
    return inline_serializer(name, {"results": row(many=True)})


def days_of(name: str, row: type[serializers.BaseSerializer]) -> serializers.Serializer:
    """A list that comes by `days_page`."""
    link = serializers.URLField(allow_null=True, help_text="The page of the days before these.")
    return inline_serializer(name, {"next": link, "results": row(many=True)})
