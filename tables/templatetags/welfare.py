"""What a player's page says of their welfare and their marks: `{% load welfare %}`."""

from typing import Any

from django import template
from django.utils import timezone

from casino.house.models import Player, entries_of
from casino.web.access import staff_of
from tables.welfare import queries
from tables.welfare.record_types import WelfareType

register = template.Library()


@register.inclusion_tag("welfare/of_player.html", takes_context=True)
def welfare_of(context: template.RequestContext, player: Player) -> dict[str, Any]:
    cares = staff_of(context.request).holds(WelfareType.readers)
    return {
        "nav": context["nav"],
        "here": context.request.path,
        "player": player,
        "watches": queries.watches_on(player.pk) if player.is_watched else [],
        "linked": queries.linked_to(player.pk) if player.is_linked else [],
        "excluded": queries.exclusions(timezone.now(), entries_of(player.pk)) if player.bar and cares else [],
    }
