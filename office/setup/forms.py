from typing import Any

from django import forms
from django.forms import BoundField

from casino.house.models import House
from casino.house.roles import Role
from casino.rules.money import NUMBER_FORMATS
from office.accounts.views import NewCredentialsForm
from office.setup import presets
from office.setup.first_start import Plan
from office.setup.operations.house import Settings, time_zones
from tables.floor.models import Game

MAX_FIRST_TABLES = 30
_SHIFTS = {"shift1": ("Early", "12:00"), "shift2": ("Late", "22:00"), "shift3": ("", "")}
_CURRENCIES = {
    "currency1": ("Currency", "Another: I will enter it by hand"),
    "currency2": ("Second currency", "None"),
}
_TEAM = {
    Role.PIT_BOSS: "101",
    Role.INSPECTOR: "201",
    Role.DEALER: "301",
    Role.CASHIER: "401",
    Role.SURVEILLANCE: "501",
}


def zone_choices() -> list[tuple[str, str]]:
    return [(zone, zone.replace("_", " ")) for zone in time_zones()]


class FirstStartForm(NewCredentialsForm):
    name = forms.CharField(label="Name of the casino", max_length=80)
    time_zone = forms.ChoiceField(choices=lambda: [("", "Choose…"), *zone_choices()])
    number_format = forms.ChoiceField(label="Amounts are written", choices=[(f, f) for f in NUMBER_FORMATS])
    signers = forms.ChoiceField(label="Who signs", choices=House.Signers.choices)
    manager_name = forms.CharField(label="Your name", max_length=80)
    number = forms.CharField(label="Your staff number", max_length=20, help_text="You sign in with it.")

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        for name, label in (("new_pin", "PIN"), ("new_password", "Password")):
            self.fields[name].label = label
            self.fields[name].required = self.fields[f"{name}_again"].required = True
        self._add_shifts()
        self._add_currencies()
        for role, number in _TEAM.items():
            self._add(f"{role}_name", forms.CharField, f"{role.label}'s name", max_length=80)
            self._add(
                f"{role}_number", forms.CharField, f"{role.label}'s number", max_length=20, initial=number
            )

    def _add(self, name: str, kind: type[forms.Field], label: str, **options: Any) -> None:
        self.fields[name] = kind(label=label, required=False, **options)

    def _add_shifts(self) -> None:
        for ordinal, (row, (name, starts)) in zip(("First", "Second", "Third"), _SHIFTS.items(), strict=True):
            clock = forms.TimeInput({"type": "time"})
            self._add(f"{row}_name", forms.CharField, f"{ordinal} shift", max_length=30, initial=name)
            self._add(
                f"{row}_starts", forms.TimeField, f"{ordinal} shift starts", widget=clock, initial=starts
            )
        self.fields["shift1_name"].required = True

    def _add_currencies(self) -> None:
        for row, (label, blank) in _CURRENCIES.items():
            first = row == "currency1"
            choices = [*presets.CHOICES, ("", blank)] if first else [("", blank), *presets.CHOICES]
            self._add(
                f"{row}_code", forms.ChoiceField, label, choices=choices, initial="USD" if first else ""
            )
            for game in presets.AT_FIRST_START:
                self._add(
                    f"{row}_{game}",
                    forms.IntegerField,
                    f"{game.label} tables",
                    min_value=0,
                    max_value=MAX_FIRST_TABLES,
                    initial=int(first and game != Game.OTHER),
                )

    def _rows(self, rows: Any, *parts: str) -> list[list[BoundField]]:
        return [[self[f"{row}_{part}"] for part in parts] for row in rows]

    def shift_rows(self) -> list[list[BoundField]]:
        return self._rows(_SHIFTS, "name", "starts")

    def currency_rows(self) -> list[list[BoundField]]:
        return self._rows(_CURRENCIES, "code", *presets.AT_FIRST_START)

    def team_rows(self) -> list[list[BoundField]]:
        return self._rows(_TEAM, "name", "number")

    def clean(self) -> dict[str, Any]:
        data = super().clean()
        for row in _SHIFTS:
            named, timed = bool(data.get(f"{row}_name")), data.get(f"{row}_starts") is not None
            lacking = f"{row}_starts" if named else f"{row}_name"
            if named != timed and lacking not in self.errors:
                self.add_error(lacking, "A shift needs both a name and a start.")
        if not data.get("currency2_code") and any(
            data.get(f"currency2_{game}") for game in presets.AT_FIRST_START
        ):
            self.add_error("currency2_code", "Choose the currency of these tables, or set them to 0.")
        return data

    def plan(self) -> Plan:
        data = self.cleaned_data
        return Plan(
            settings=Settings(
                name=data["name"],
                time_zone=data["time_zone"],
                number_format=data["number_format"],
                signers=data["signers"],
            ),
            manager_number=data["number"],
            manager_name=data["manager_name"],
            credentials=self.chosen(),
            shifts={
                row: (data[f"{row}_name"], data[f"{row}_starts"]) for row in _SHIFTS if data[f"{row}_name"]
            },
            currencies={
                row: (data[f"{row}_code"], {g.value: data[f"{row}_{g}"] or 0 for g in presets.AT_FIRST_START})
                for row in _CURRENCIES
                if data[f"{row}_code"]
            },
            team={
                role: (data[f"{role}_number"], data[f"{role}_name"], role)
                for role in _TEAM
                if data[f"{role}_name"]
            },
        )
