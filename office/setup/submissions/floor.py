"""Pits, tables and drop boxes."""

from collections.abc import Mapping
from typing import Any

from rest_framework import serializers

from casino.house.models import Currency, Float, Staff
from casino.web.fields import AmountField, CurrencyField, FloatField, PiecesField
from casino.web.submissions import PageOptions
from office.setup import presets
from office.setup.operations import floor
from office.setup.serializers import DropBoxField, DropBoxSerializer
from office.setup.submissions.base import SetupSubmission, switch, values_of
from office.setup.submissions.games import rules_on_offer
from tables.floor.models import DropBox, Game, Pit, Table
from tables.floor.serializers import PitField, PitSerializer, TableField, TableSerializer

_NEVER_CHANGES = "It never changes."


def _packs(help_text: str) -> serializers.IntegerField:
    return serializers.IntegerField(
        label="Packs in a pouch", min_value=0, max_value=floor.MAX_PACKS, required=False, help_text=help_text
    )


def _rules() -> serializers.CharField:
    help_text = "A built-in or house game. By default, the game's usual rules."
    return serializers.CharField(max_length=30, required=False, allow_blank=True, help_text=help_text)


def _floats_in(currency: Currency) -> list[tuple[str, str]]:
    return [(row.number, str(row)) for row in Float.objects.filter(currency=currency, active=True)]


def _first_pit() -> str | None:
    return Pit.objects.filter(active=True).values_list("name", flat=True).first()


class AddPit(SetupSubmission):
    """Add a pit."""

    code, path, title = "add-pit", "setup/pits", "Add a pit"
    operation, Output, listed_on = floor.add_pit, PitSerializer, "setup-tables"
    acts_on = ()

    class Input(serializers.Serializer):
        name = serializers.CharField(max_length=30, help_text=_NEVER_CHANGES)


class ChangePit(SetupSubmission):
    """Switch a pit off, or on again."""

    code, path, title = "change-pit", "setup/pit-changes", "Change a pit"
    operation, Output, listed_on = floor.change_pit, PitSerializer, "setup-tables"
    subject = ("pit",)
    edits = Pit

    class Input(serializers.Serializer):
        pit = PitField()
        active = serializers.BooleanField(label="In use")

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        return PageOptions(heading=f"Pit {given['pit']}", initial={"active": given["pit"].active})


class AddPresetTable(SetupSubmission):
    """Add the next table of a game, with the usual limits and a new float at the usual par."""

    code, path, title, button = "add-preset-table", "setup/preset-tables", "Add a usual table", "Add it"
    operation, Output, listed_on = floor.add_preset_table, TableSerializer, "setup-tables"
    acts_on = ()

    class Input(serializers.Serializer):
        game = serializers.ChoiceField(
            Game.choices,
            help_text="It takes the next name, the usual limits and a new float at the usual par.",
        )
        currency = CurrencyField()
        pit = PitField()

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        codes = list(Currency.objects.filter(code__in=presets.PRESETS).values_list("code", flat=True))
        return PageOptions(
            initial={"game": Game.ROULETTE, "pit": _first_pit(), "currency": next(iter(codes), None)},
            choices={"currency": [(code, code) for code in codes]},
        )


class AddTable(SetupSubmission):
    """Add a table. Give `par` to make it a new float, or `home_float` to name one that exists."""

    code, path, title = "add-table", "setup/tables", "Add a table"
    operation, Output, listed_on = floor.add_table, TableSerializer, "setup-tables"
    subject = ("currency",)
    acts_on = ()

    class Input(serializers.Serializer):
        currency = CurrencyField()
        name = serializers.CharField(max_length=20, help_text=_NEVER_CHANGES)
        pit = PitField()
        game = serializers.ChoiceField(Game.choices)
        rules = _rules()
        minimum = AmountField()
        maximum = AmountField()
        tip_box = switch("It has a tip box")
        has_wheel = switch(
            "It has a wheel to seal", "Left out, only roulette has one, unless it is dealt from cards."
        )
        packs = _packs("By default, as many as its rules are dealt from.")
        par = PiecesField(label="Par of its new float", required=False)
        home_float = FloatField(label="Or a float that exists", required=False)

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        return PageOptions(
            currency=given["currency"],
            initial={"pit": _first_pit(), "game": Game.ROULETTE, "tip_box": True},
            choices={"home_float": _floats_in(given["currency"]), "rules": rules_on_offer(given["currency"])},
            omit={"has_wheel"},
            folded={"home_float"},
        )


class ChangeTable(SetupSubmission):
    """Change a table. Its pit, game, wheel and packs change only while it is closed."""

    code, path, title = "change-table", "setup/table-changes", "Change a table"
    operation, Output, listed_on = floor.change_table, TableSerializer, "setup-tables"
    subject = ("table",)
    edits = Table

    class Input(serializers.Serializer):
        table = TableField()
        minimum = AmountField(required=False)
        maximum = AmountField(required=False)
        home_float = FloatField(label="Usual float", required=False, allow_null=True)
        pit = PitField(required=False)
        game = serializers.ChoiceField(Game.choices, required=False)
        rules = _rules()
        packs = _packs("0 if no cards are dealt.")
        has_wheel = switch("It has a wheel to seal")
        tip_box = switch("It has a tip box")
        active = switch("In use", "Switched off, it leaves the board. Its records stay.")

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        table = given["table"]
        initial = values_of(table, "game", "rules", "packs", "has_wheel", "tip_box", "active") | {
            "minimum": table.currency.plain(table.minimum),
            "maximum": table.currency.plain(table.maximum),
            "home_float": table.home_float and table.home_float.number,
            "pit": table.pit.name,
        }
        choices = {"home_float": _floats_in(table.currency), "rules": rules_on_offer(table.currency)}
        return PageOptions(
            heading=f"Table {table}", currency=table.currency, initial=initial, choices=choices
        )


class AddDropBox(SetupSubmission):
    """Add a numbered drop box. One that is first named on a form is added by itself."""

    code, path, title = "add-drop-box", "setup/drop-boxes", "Add a drop box"
    operation, Output, listed_on = floor.add_drop_box, DropBoxSerializer, "setup-boxes"
    acts_on = ()

    class Input(serializers.Serializer):
        number = serializers.CharField(max_length=30, help_text=_NEVER_CHANGES)
        table = TableField(label="Proposed for", required=False)


class ChangeDropBox(SetupSubmission):
    """Propose a drop box for another table, or take it out of use."""

    code, path, title = "change-drop-box", "setup/drop-box-changes", "Change a drop box"
    operation, Output, listed_on = floor.change_drop_box, DropBoxSerializer, "setup-boxes"
    subject = ("drop_box",)
    edits = DropBox

    class Input(serializers.Serializer):
        drop_box = DropBoxField()
        table = TableField(label="Proposed for", required=False, allow_null=True)
        active = switch("In use")

    def page_options(self, staff: Staff, given: Mapping[str, Any]) -> PageOptions:
        box = given["drop_box"]
        return PageOptions(
            heading=f"Drop box {box}", initial={"table": box.table and box.table.name, "active": box.active}
        )
