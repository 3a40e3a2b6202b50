"""`/healthz`. It is answered ahead of all other middleware, some of which needs the database to be up."""

import logging
from collections.abc import Callable
from importlib import import_module

from django.db import Error
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.utils import timezone

from casino.house.models import House

Responder = Callable[[HttpRequest], HttpResponse]


def health_check(get_response: Responder) -> Responder:
    def respond(request: HttpRequest) -> HttpResponse:
        return _health() if request.path_info in ("/healthz", "/healthz/") else get_response(request)

    return respond


def _health() -> HttpResponse:
    headers = {"Cache-Control": "no-store"}
    try:
        nightly = _nightly()
    except Error as error:
        logging.getLogger(__name__).error("The database cannot be read: %s", error)
        return JsonResponse({"status": "database unavailable"}, status=503, headers=headers)
    return JsonResponse({"status": "ok", **nightly}, headers=headers)


def _nightly() -> dict[str, object]:
    """States and times only, because anyone may ask. Neither changes the status: the server still serves."""
    house = House.find()
    # By name, because the office stands above the house.
    found = import_module("office.safeguards.queries").outcomes(house, timezone.now()) if house else {}
    return {task: {"state": each.state, "succeeded_at": each.succeeded_at} for task, each in found.items()}
