"""What the set-up's submissions share."""

from collections.abc import Sequence
from typing import Any, ClassVar

from django.urls import reverse
from rest_framework import serializers

from casino.house.models import Denomination
from casino.web.fields import RowField
from casino.web.submissions import Submission


class SetupSubmission(Submission):
    button = "Save"
    usual = None
    # The set-up page that lists what it changes.
    listed_on: ClassVar[str]

    def after(self, answer: Any) -> str | None:
        return reverse(self.listed_on)

    def subjects(self, name: str) -> Sequence[tuple[Any, str]] | None:
        """Rows that are switched off are offered too, or they could never be switched on."""
        field = self.Input().fields[name]
        if not isinstance(field, RowField):
            return None
        rows = field.model._default_manager.all()
        if field.model is Denomination:
            rows = rows.select_related("currency")
        return [(field.to_representation(row), str(row)) for row in rows]


def switch(label: str, help_text: str | None = None) -> serializers.BooleanField:
    """Left out, it stays as it is."""
    return serializers.BooleanField(label=label, required=False, help_text=help_text)


def values_of(row: object, *names: str) -> dict[str, Any]:
    return {name: getattr(row, name) for name in names}
