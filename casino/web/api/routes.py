"""What a procedure's `urls` calls to mount its API routes."""

from dataclasses import is_dataclass
from types import ModuleType
from typing import Any, get_origin, get_type_hints

from django.conf import settings
from django.urls import URLPattern, URLResolver, include, path
from drf_spectacular.utils import OpenApiParameter, extend_schema, extend_schema_view
from rest_framework import parsers, serializers

from casino.house.roles import in_words
from casino.records.operations import Pin
from casino.tabular import MEGABYTE
from casino.web.api.base import KEY_HEADER, KEY_PATTERN, SubmissionView
from casino.web.api.imports import FileReportSerializer, ImportView, PreviewView
from casino.web.api.parsers import StrictJSONParser
from casino.web.api.serializers import RecordOrReceiptSerializer, RecordSerializer, RecordsSerializer
from casino.web.imports import Import
from casino.web.submissions import Submission

_KEY_PARAMETER = OpenApiParameter(
    KEY_HEADER,
    {"type": "string", "pattern": f"^{KEY_PATTERN.pattern}$"},
    OpenApiParameter.HEADER,
    required=True,
    description="Made by the client, once for each submission. Sent again, it is done only once.",
)


def api_routes(tag: str, *routes: URLPattern) -> URLResolver:
    """Under /api/v1/. The API's description groups them by `tag`."""
    for route in routes:
        view = vars(route.callback)["cls"]
        view.tag = getattr(view, "tag", "") or tag
    return path("api/v1/", include(list(routes)))


def submission_routes(*modules: ModuleType) -> list[URLPattern]:
    """One for each submission that these modules declare with a `path`."""
    return [
        path(f"{each.path}/", submission_view(each()).as_view())
        for module in modules
        for each in vars(module).values()
        if isinstance(each, type) and issubclass(each, Submission) and each.__module__ == module.__name__
        if "path" in vars(each)
    ]


def import_routes(submission: Import, preview: type[PreviewView] = PreviewView) -> list[URLPattern]:
    """The route that imports a file, and the one that says how it would be read."""
    imports = submission_view(submission, base=ImportView, also={"file": FileReportSerializer()})
    takes_form = parsers.MultiPartParser in imports.parser_classes
    # In JSON, base64 makes a file a third larger, and it shares the request with the other fields.
    most = submission.layout.bounds.file_bytes if takes_form else settings.DATA_UPLOAD_MAX_MEMORY_SIZE * 0.7
    # A preview takes no PIN, so the schema needs another name for what it takes.
    given = type(preview.input_name or f"{submission.Input.__name__}Preview", (submission.Input,), {})
    size = f"{most / MEGABYTE:.2g} MB"
    described = extend_schema(
        operation_id=preview.operation_id,
        summary=f"{submission.title}: a preview",
        description=f"How `{submission.path}/` would read a file, which may have {size}. Nothing is saved.",
        request=given,
        responses=preview.Output,
    )
    own = {"submission": submission, "roles": submission.roles, "Input": given}
    previews: type[PreviewView] = type(
        given.__name__, (preview,), own | {"parser_classes": imports.parser_classes}
    )
    return [
        path(f"{submission.path}/", imports.as_view()),
        path(f"{submission.preview_path}/", extend_schema_view(post=described)(previews).as_view()),
    ]


def submission_view(
    submission: Submission,
    *,
    base: type[SubmissionView] = SubmissionView,
    also: dict[str, serializers.Field] | None = None,
) -> type[SubmissionView]:
    """`also` are the fields that `base` adds to the answer."""
    given, answer = submission.serializer(), _answer_serializer(submission)
    if also:
        answer = type(_answer_name(submission), (answer,), also)
    if submission.operation.pin is not Pin.NONE:
        given = type(given.__name__, (given,), {"__doc__": None, "pin": _own_pin()})
    described = extend_schema(
        summary=submission.title,
        description=f"{(submission.__doc__ or '').strip()}\n\nFor the {in_words(submission.roles)}.",
        parameters=[_KEY_PARAMETER],
        request=given,
        responses={201: answer},
    )
    view: type[SubmissionView] = type(
        given.__name__,
        (base,),
        {"roles": submission.roles, "submission": submission, "Input": given, "tag": submission.tag},
    )
    view.parser_classes = _parsers(submission)
    return described(view)


def _own_pin() -> serializers.Field:
    about = "From a signed-in browser, the PIN or password of whoever is signed in. A token needs none."
    return serializers.CharField(max_length=200, trim_whitespace=False, required=False, help_text=about)


def _answer_name(submission: Submission) -> str:
    return f"{submission.schema_name.title().replace('-', '')}Answer"


def _answer_serializer(submission: Submission) -> type[serializers.BaseSerializer]:
    if submission.Output:
        # Most are called `Output`, and the schema needs a name for each.
        return type(_answer_name(submission), (submission.Output,), {})
    answer = get_type_hints(submission.perform)["return"]
    if answer is Any or is_dataclass(answer):
        answer = get_type_hints(submission.operation.work)["return"]
    if get_origin(answer) is list:
        return RecordsSerializer
    return RecordOrReceiptSerializer if submission.may_answer_receipt else RecordSerializer


def _parsers(submission: Submission) -> list[Any]:
    """A file comes as a form. JSON is taken too if the file may be left out."""
    file = submission.Input().fields.get("file")
    if not isinstance(file, serializers.FileField):
        return [StrictJSONParser]
    return [parsers.MultiPartParser] if file.required else [StrictJSONParser, parsers.MultiPartParser]
