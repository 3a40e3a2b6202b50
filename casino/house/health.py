"""`/healthz`. It is answered ahead of all other middleware, some of which needs the database to be up."""

import logging
from collections.abc import Callable

from django.db import Error
from django.http import HttpRequest, HttpResponse, JsonResponse

from casino.house.models import House

Responder = Callable[[HttpRequest], HttpResponse]


def health_check(get_response: Responder) -> Responder:
    def respond(request: HttpRequest) -> HttpResponse:
        return _health() if request.path_info in ("/healthz", "/healthz/") else get_response(request)

    return respond


def _health() -> HttpResponse:
    headers = {"Cache-Control": "no-store"}
    try:
        House.objects.exists()
    except Error as error:
        logging.getLogger(__name__).error("The database cannot be read: %s", error)
        return JsonResponse({"status": "database unavailable"}, status=503, headers=headers)
    return JsonResponse({"status": "ok"}, headers=headers)
