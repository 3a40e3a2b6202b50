"""The API's parameters and answers. Amounts are in the row's currency, and null is unknown."""

from typing import Any

import django_filters
from django.db.models import QuerySet
from django.utils import timezone
from rest_framework import serializers

from casino.house.models import Player, entries_of
from casino.records import players
from casino.web.fields import KnownPlayerField, MoneyField
from casino.web.filters import WholeNumberFilter, YesNoFilter
from casino.web.pagination import DaysQuery
from tables.players.models import Identity, Photo, PlayerChange, Thresholds
from tables.players.queries.cash import CashDay, missing_details


class DayParams(serializers.Serializer):
    day = serializers.DateField(required=False, help_text="By default the present gaming day.")


class PlayerDayParams(DayParams, DaysQuery):
    player = KnownPlayerField(required=False, help_text="With no `day`, gives this person's days, in pages.")

    def validate(self, given: dict[str, Any]) -> dict[str, Any]:
        ends = given.keys() & {"since", "until"}
        if ends and ("player" not in given or "day" in given):
            raise serializers.ValidationError(
                dict.fromkeys(ends, "Give it with “player”, and without “day”.")
            )
        return super().validate(given)


class PlayerFilter(django_filters.FilterSet):  # type: ignore[misc]
    q = django_filters.CharFilter(method="_matching", help_text="Words of a name, card or description.")
    card = django_filters.CharFilter(method="_holding")
    merged_into = WholeNumberFilter()
    barred = YesNoFilter(method="_barred", help_text="Barred or self-excluded now.")

    def _matching(self, found: QuerySet[Player], name: str, text: str) -> QuerySet[Player]:
        return found & players.matching(text)

    def _holding(self, found: QuerySet[Player], name: str, text: str) -> QuerySet[Player]:
        return found.filter(card=players.card_number(text))

    def _barred(self, found: QuerySet[Player], name: str, wanted: bool) -> QuerySet[Player]:
        barred = players.barred_now(timezone.now())
        return found.filter(barred if wanted else ~barred)


class PlayerChangeFilter(django_filters.FilterSet):  # type: ignore[misc]
    player = WholeNumberFilter()


class PlayerSerializer(serializers.ModelSerializer):
    warning = serializers.SerializerMethodField(
        help_text="Empty unless they are barred or self-excluded now."
    )

    watched = serializers.SerializerMethodField()
    linked = serializers.SerializerMethodField(help_text="They share a bankroll with others.")

    class Meta:
        model = Player
        fields = [
            *("id", "name", "card", "description", "merged_into"),
            *("bar", "bar_until", "warning", "watched", "linked"),
        ]

    def get_watched(self, player: Player) -> bool:
        return bool(player.is_watched)

    def get_linked(self, player: Player) -> bool:
        return bool(player.is_linked)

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


class PhotoFilter(django_filters.FilterSet):  # type: ignore[misc]
    player = WholeNumberFilter(method="_of", help_text="The entry that any others are merged into.")

    def _of(self, found: QuerySet[Photo], name: str, player: int) -> QuerySet[Photo]:
        return found.filter(entries_of(player))


class PhotoSerializer(serializers.ModelSerializer):
    class Meta:
        model = Photo
        exclude = ["content"]


class SeatSerializer(serializers.Serializer):
    table = serializers.CharField(source="table.name")
    player = PlayerSerializer()
    since = serializers.DateTimeField()


class PersonDaySerializer(serializers.Serializer):
    player = serializers.IntegerField(
        source="person.id", help_text="The entry that any others are merged into."
    )
    name = serializers.CharField(source="person.name")
    day = serializers.DateField()
    currency = serializers.CharField(source="currency.code")


class RatedSerializer(serializers.Serializer):
    record = serializers.IntegerField(source="record_id")
    table = serializers.CharField()
    bought = MoneyField()
    chips_in = MoneyField()
    chips_out = MoneyField(allow_null=True)
    result = MoneyField(allow_null=True)
    average_bet = MoneyField(allow_null=True)
    minutes = serializers.IntegerField()
    rounds = serializers.IntegerField(allow_null=True)
    edge = serializers.CharField(help_text="In per cent. Empty where the game has none.")
    theoretical_win = MoneyField(allow_null=True)
    remark = serializers.CharField(help_text="Why there is no theoretical win, if there is none.")


class PlaySerializer(PersonDaySerializer):
    tables = serializers.ListField(child=serializers.CharField())
    bought = MoneyField(help_text="Cash and plaques.")
    result = MoneyField(allow_null=True, help_text="The player's: positive when they won.")
    unsettled = MoneyField(help_text="Bought with no chips out noted. The result leaves it out.")
    average_bet = MoneyField(allow_null=True)
    minutes = serializers.IntegerField(allow_null=True)
    theoretical_win = MoneyField(allow_null=True)
    large = serializers.BooleanField(source="is_large")
    ratings = RatedSerializer(many=True)


class CashDaySerializer(PersonDaySerializer):
    cash_in = MoneyField()
    cash_out = MoneyField()
    other_in = MoneyField(help_text="By the house's methods, such as mobile money.")
    other_out = MoneyField()
    logged = serializers.BooleanField()
    flagged = serializers.BooleanField()
    due = serializers.BooleanField(source="is_due", help_text="A report is to be filed, or amended.")
    also = serializers.CharField(
        help_text="What its report holds besides this line's cash: other currencies."
    )
    counted = MoneyField(
        "report.rule.currency",
        source="report.total",
        allow_null=True,
        help_text="Of a flagged line: what its rule counted, in `counted_in`.",
    )
    counted_in = serializers.CharField(source="report.rule.currency.code", allow_null=True)
    identify = serializers.SerializerMethodField(help_text="They have reached a rule to identify.")
    file_by = serializers.DateField(allow_null=True)
    filing = serializers.IntegerField(source="filed.record_id", allow_null=True, help_text="Its record.")
    identity_held = serializers.SerializerMethodField()
    lacks = serializers.SerializerMethodField(help_text="The identity details that a report due is without.")
    unnamed = serializers.BooleanField(
        source="is_unnamed", help_text="One sum of cash that nobody is named for. Its `player` is 0."
    )
    records = serializers.SerializerMethodField(help_text="The forms that the totals are made of.")

    def get_identify(self, row: CashDay) -> bool:
        return row.to_identify is not None

    def get_identity_held(self, row: CashDay) -> bool:
        return row.person.id in self.context["identified"]

    def get_lacks(self, row: CashDay) -> list[str]:
        return missing_details(row, self.context["identified"])

    def get_records(self, row: CashDay) -> list[int]:
        return [each.record_id for each in row.movements]


class ThresholdsSerializer(serializers.Serializer):
    currency = serializers.CharField(source="currency.code")
    log_from = MoneyField()
    flag_above = MoneyField(allow_null=True)
    large_from = MoneyField(allow_null=True)
    days_to_file = serializers.IntegerField(allow_null=True)
    converts = serializers.SerializerMethodField(help_text="Other currencies count towards these figures.")

    def get_converts(self, thresholds: Thresholds) -> bool:
        return bool(thresholds.converts)


class PaceSerializer(serializers.Serializer):
    game = serializers.CharField()
    rounds_an_hour = serializers.IntegerField()


class PlayerSettingsSerializer(serializers.Serializer):
    thresholds = ThresholdsSerializer(many=True)
    paces = PaceSerializer(many=True)
