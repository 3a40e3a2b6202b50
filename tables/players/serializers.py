"""What the API answers with. Amounts are decimal strings in the row's currency, and null is unknown."""

from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from casino.house.models import Player
from casino.records import players
from tables.players import queries
from tables.players.cash import CashDay
from tables.players.models import Identity, PlayerChange


@extend_schema_field({"type": "string", "format": "decimal", "example": "1250.50"})
class Money(serializers.Field):
    def get_attribute(self, instance: Any) -> str | None:
        minor = super().get_attribute(instance)
        return None if minor is None else str(instance.currency.plain(minor))

    def to_representation(self, value: str) -> str:
        return value


class PlayerSerializer(serializers.ModelSerializer):
    warning = serializers.SerializerMethodField(
        help_text="Empty unless they are barred or self-excluded now."
    )

    class Meta:
        model = Player
        fields = ["id", "name", "card", "description", "merged_into", "bar", "bar_until", "warning"]

    def get_warning(self, player: Player) -> str:
        return players.warning(player)


class PlayerChangeSerializer(serializers.ModelSerializer):
    by = serializers.CharField(source="by_name")

    class Meta:
        model = PlayerChange
        fields = ["id", "player", "at", "by", "text"]


class IdentitySerializer(serializers.ModelSerializer):
    class Meta:
        model = Identity
        exclude = ["id"]


class SeatSerializer(serializers.Serializer):
    table = serializers.CharField(source="table.name")
    player = PlayerSerializer()
    since = serializers.DateTimeField()


class PersonRow(serializers.Serializer):
    player = serializers.IntegerField(
        source="person.id", help_text="The entry that any others are merged into."
    )
    name = serializers.CharField(source="person.name")
    day = serializers.DateField()
    currency = serializers.CharField(source="currency.code")


class RatedSerializer(serializers.Serializer):
    record = serializers.IntegerField(source="record_id")
    table = serializers.CharField()
    bought = Money()
    chips_in = Money()
    chips_out = Money(allow_null=True)
    result = Money(allow_null=True)
    average_bet = Money(allow_null=True)
    minutes = serializers.IntegerField()
    rounds = serializers.IntegerField(allow_null=True)
    edge = serializers.CharField(help_text="In per cent. Empty where the game has none.")
    theoretical_win = Money(allow_null=True)
    remark = serializers.CharField(help_text="Why there is no theoretical win, if there is none.")


class PlaySerializer(PersonRow):
    tables = serializers.ListField(child=serializers.CharField())
    bought = Money(help_text="Cash and plaques.")
    result = Money(allow_null=True, help_text="The player's: positive when they won.")
    unsettled = Money(help_text="Bought with no chips out noted. The result leaves it out.")
    average_bet = Money(allow_null=True)
    minutes = serializers.IntegerField(allow_null=True)
    theoretical_win = Money(allow_null=True)
    large = serializers.BooleanField(source="is_large")
    ratings = RatedSerializer(many=True)


class CashDaySerializer(PersonRow):
    cash_in = Money()
    cash_out = Money()
    logged = serializers.BooleanField()
    flagged = serializers.BooleanField()
    due = serializers.BooleanField(source="is_due", help_text="A report is to be filed, or amended.")
    file_by = serializers.DateField(allow_null=True)
    filing = serializers.IntegerField(source="filed.record_id", allow_null=True, help_text="Its record.")
    identity_held = serializers.SerializerMethodField()
    lacks = serializers.SerializerMethodField(help_text="The identity details that a report due is without.")
    unnamed = serializers.BooleanField(
        source="is_unnamed", help_text="One sum of cash that nobody is named for. Its `player` is 0."
    )
    records = serializers.SerializerMethodField(help_text="The forms that the totals are made of.")

    def get_identity_held(self, row: CashDay) -> bool:
        return row.person.id in self.context["identified"]

    def get_lacks(self, row: CashDay) -> list[str]:
        return queries.lacks(row, self.context["identified"])

    def get_records(self, row: CashDay) -> list[int]:
        return [each.record_id for each in row.movements]


class ThresholdsSerializer(serializers.Serializer):
    currency = serializers.CharField(source="currency.code")
    log_from = Money()
    flag_above = Money(allow_null=True)
    large_from = Money(allow_null=True)
    days_to_file = serializers.IntegerField(allow_null=True)


class PaceSerializer(serializers.Serializer):
    game = serializers.CharField()
    rounds_an_hour = serializers.IntegerField()


class PlayerSettingsSerializer(serializers.Serializer):
    thresholds = ThresholdsSerializer(many=True)
    paces = PaceSerializer(many=True)
