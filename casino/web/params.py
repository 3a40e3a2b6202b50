"""Reading a URL's parameters, the same for pages and the API. A blank one counts as left out."""

import re
from collections.abc import Mapping
from datetime import date
from typing import Any

from rest_framework import serializers

from casino.refusals import Invalid, InvalidFields
from casino.web.errors import flatten
from casino.web.fields import NearDateField

# It fits a 64-bit column.
WHOLE_NUMBER = re.compile("[0-9]{1,18}")


def validated(serializer_class: type[serializers.Serializer], sent: Mapping[str, Any]) -> dict[str, Any]:
    given = serializer_class(data={name: value for name, value in sent.items() if value != ""})
    if not given.is_valid():
        raise InvalidFields({name: flatten(error) for name, error in given.errors.items()})
    return dict(given.validated_data)


def parse_date(text: str, *, field: str) -> date:
    try:
        return NearDateField().to_internal_value(text)
    except serializers.ValidationError as error:
        raise Invalid(flatten(error.detail), field=field) from None


def date_param(query: Mapping[str, Any], name: str) -> date | None:
    return parse_date(text, field=name) if (text := query.get(name)) else None


def number_param(query: Mapping[str, Any], name: str) -> int | None:
    text = query.get(name)
    if text and not WHOLE_NUMBER.fullmatch(text):
        raise Invalid(f"Give “{name}” as a whole number, or leave it out.", field=name)
    return int(text) if text else None


def keys_in(text: str, most: int) -> list[int]:
    """The ids that a page has listed in one input."""
    return [int(key) for key in WHOLE_NUMBER.findall(text)[:most]]
