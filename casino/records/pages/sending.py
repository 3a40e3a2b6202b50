"""The server's half of sending.js."""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponse

Responder = Callable[[HttpRequest], HttpResponse]


def redirects_for_scripts(get_response: Responder) -> Responder:
    """A script cannot read a redirect. To follow one would draw the next page twice, and lose its message."""

    def respond(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        if "X-Sending" in request.headers and response.status_code in (302, 303):
            response.status_code = 204
        return response

    return respond
