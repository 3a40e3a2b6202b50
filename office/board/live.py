"""Pages that refresh themselves. While nothing has happened, a refresh costs one small query."""

from collections.abc import Callable
from typing import Any
from urllib.parse import urlencode

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone

from casino.records import journal


def render_live(
    request: HttpRequest, template: str, read: Callable[[], dict[str, Any]], also: str = "", /, **params: str
) -> HttpResponse:
    """The template extends `frame`, and fills its `live` block from what `read` gives.

    `also` is a text that changes with whatever else it shows, beside the journal and the clock.
    """
    # Every change is a journal entry. The minute is there for what the clock alone changes.
    version = f"{journal.head().entry}-{timezone.now():%H%M}{also}"
    is_refresh = "HX-Request" in request.headers
    if is_refresh and request.GET.get("seen") == version:
        return HttpResponse(status=204)
    with journal.snapshot():
        context = read()
    context["frame"] = "board/live.html" if is_refresh else "board/frame.html"
    context["refresh"] = f"{request.path}?{urlencode({**params, 'seen': version})}"
    return render(request, template, context)
