"""Pages that refresh themselves. While nothing has happened, a refresh costs one small query."""

from collections.abc import Callable
from typing import Any
from urllib.parse import urlencode

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone

from casino.records import journal
from casino.web.access import is_refresh


def render_live(
    request: HttpRequest,
    template: str,
    read: Callable[[], dict[str, Any]],
    *,
    part: str = "",
    also: str = "",
    **params: str,
) -> HttpResponse:
    """Draws `template` from what `read` gives, or for a refresh only its `part`, if that is a template too.

    They also get `is_refresh`, and in `refresh` the URL to ask next, with any `params`. `also` is a text
    that changes with whatever else the page shows, besides the journal and the clock.
    """
    # Every change is a journal entry. The minute is there for what the clock alone changes.
    version = f"{journal.head().entry}-{timezone.now():%H%M}{also}"
    if is_refresh(request) and request.GET.get("seen") == version:
        return HttpResponse(status=204)
    query = urlencode({**request.GET.dict(), **params, "seen": version})
    with journal.snapshot():
        context = read()
    context |= {"is_refresh": is_refresh(request), "refresh": f"{request.path}?{query}"}
    return render(request, part if part and is_refresh(request) else template, context)
