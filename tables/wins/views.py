from typing import Any

from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from casino.web.access import allow
from casino.web.live import render_live
from casino.web.pagination import newest_page
from tables.wins import queries
from tables.wins.record_types import WinType

PAGE_SIZE = 25


@allow(WinType.readers)
@require_safe
def win_checks(request: HttpRequest) -> HttpResponse:
    def context() -> dict[str, Any]:
        page = newest_page(request, queries.questions(), PAGE_SIZE)
        return {"page": page, "asked": queries.with_answers(page.rows)}

    return render_live(request, "wins/win_checks.html", context)
