"""How a refusal is answered: as JSON of one shape in the API, and otherwise as a page."""

from typing import Any

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.views.defaults import page_not_found
from rest_framework import exceptions, serializers
from rest_framework.response import Response
from rest_framework.views import exception_handler

from casino.refusals import PinNeeded, Refused


class RefusalSerializer(serializers.Serializer):
    code = serializers.CharField()
    detail = serializers.CharField(help_text="What is wrong, and what to do next.")
    errors = serializers.DictField(child=serializers.CharField(), help_text="Messages by field.")  # type: ignore[assignment]


def flatten(errors: Any) -> str:
    """A field's nested validation errors as one line."""
    if isinstance(errors, dict):
        named = [
            (f"{k}: " if isinstance(k, str) and k != "non_field_errors" else "", v) for k, v in errors.items()
        ]
        return " ".join(prefix + flatten(inner) for prefix, inner in named)
    if isinstance(errors, list):
        return " ".join(flatten(inner) for inner in errors if inner)
    return str(errors)


def handle_api_exception(error: Exception, context: dict[str, Any]) -> Response | None:
    if isinstance(error, PinNeeded):
        error = error.refusal
    if isinstance(error, Refused):
        return Response({"code": error.code, "detail": error.message, "errors": error.errors}, error.status)
    response = exception_handler(error, context)
    if response is None:
        return None
    if isinstance(error, exceptions.ValidationError):
        by_field = error.detail if isinstance(error.detail, dict) else {}
        errors = {str(name): flatten(detail) for name, detail in by_field.items()}
        response.data = {"code": "invalid", "detail": flatten(error.detail), "errors": errors}
    else:
        detail = response.data["detail"]
        response.data = {"code": detail.code, "detail": str(detail), "errors": {}}
    return response


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    """A program that mistypes a route is answered in JSON, like any other refusal."""
    if not request.path.startswith("/api/"):
        return page_not_found(request, exception)
    detail = "There is no such route. /api/v1/schema/ lists them, and each ends with a slash."
    return refusal_response(request, 404, "not_found", detail)


def refusal_response(request: HttpRequest, status: int, code: str, detail: str) -> HttpResponse:
    if request.path.startswith("/api/"):
        return JsonResponse({"code": code, "detail": detail, "errors": {}}, status=status)
    return HttpResponse(render_to_string("turned_away.html", {"detail": detail}), status=status)
