"""A control made of other controls, for a field whose value is a mapping of mappings."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple

from rest_framework import serializers
from rest_framework.fields import empty

from casino.house.models import Currency
from casino.web.controls import Control, Typed, Unreadable
from casino.web.forms import control_for


class Section(NamedTuple):
    key: str
    heading: str
    controls: Mapping[str, Control]
    # Folded away until something in it is typed.
    is_folded: bool = False

    @property
    def is_open(self) -> bool:
        typed = (
            texts
            for control in self.controls.values()
            for name, texts in control.typed.items()
            if f"{name}:".startswith(f"{control.name}:")
        )
        return not self.is_folded or any(map(any, typed))


class Nested(Control):
    """Its value is `{section's key: {control's key: value}}`, without whatever was left blank."""

    template, whole = "nested", True

    def build(self) -> Iterator[Section]:
        raise NotImplementedError

    def section(
        self,
        key: str,
        heading: str,
        fields: Mapping[str, serializers.Field],
        *,
        currency: Currency | None,
        is_folded: bool = False,
    ) -> Section:
        page, controls = replace(self.page, currency=currency), {}
        for part, field in fields.items():
            name = f"{self.name}:{key}:{part}"
            controls[part] = control_for(name, field, page)(name, field, page, self.typed)
        return Section(key, heading, controls, is_folded)

    @cached_property
    def sections(self) -> list[Section]:
        return list(self.build())

    def write(self, value: Any) -> Typed:
        typed: Typed = {}
        for section in self.sections:
            for part, control in section.controls.items():
                typed |= control.write((value or {}).get(section.key, {}).get(part))
        return typed

    def read(self) -> Any:
        found: dict[str, dict[str, Any]] = {}
        for section in self.sections:
            for part, control in section.controls.items():
                try:
                    if (value := control.read()) is not empty:
                        found.setdefault(section.key, {})[part] = value
                except Unreadable as error:
                    control.error = str(error)
                    raise Unreadable(f"{section.heading}, {control.label.lower()}: {error}") from error
        return found
