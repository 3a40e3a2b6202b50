"""Links to the forms that can be entered late from paper: `{% load paper %}`."""

from typing import Any

from django import template
from django.http import HttpRequest

from casino.web.access import staff_of
from office.board import links
from office.board.links import Linker

register = template.Library()


@register.inclusion_tag("board/paper_links.html")
def paper_links(request: HttpRequest, back: str, table: str = "") -> dict[str, Any]:
    return {"links": links.paper_shortcuts(Linker(staff_of(request).roles, back), table)}
