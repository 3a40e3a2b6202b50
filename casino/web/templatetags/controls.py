"""The parts of controls that are drawn too often to be included: `{% load controls %}`."""

from functools import lru_cache

from django import template
from django.template.loader import render_to_string
from django.utils.safestring import SafeString

from casino.web.controls import Name

register = template.Library()


@register.simple_tag
def name_button(name: str, person: Name, chosen: str) -> SafeString:
    return _name_button(name, person, person.number == chosen)


@lru_cache(maxsize=4096)
def _name_button(name: str, person: Name, is_chosen: bool) -> SafeString:
    """Cached, because a keypad may offer every dealer, and is drawn again after each signature."""
    return render_to_string("records/name.html", {"name": name, "person": person, "is_chosen": is_chosen})
