from collections.abc import Mapping
from typing import Any

from django.utils import timezone
from rest_framework import serializers

from casino.web.fields import MoneyField, NearDateField
from casino.web.params import validated
from surveillance.pairs import queries


class PairsQuery(serializers.Serializer):
    since = NearDateField(required=False, help_text=f"By default, {queries.USUAL_DAYS} days are tested.")
    until = NearDateField(required=False, help_text="The last gaming day, by default today.")


def floor_for(query: Mapping[str, Any]) -> queries.Floor:
    given, now = validated(PairsQuery, query), timezone.now()
    return queries.Floor(*queries.span_of(given.get("since"), given.get("until"), now), now)


class ApportionedSerializer(serializers.Serializer):
    currency = serializers.CharField(source="currency.code")
    result = MoneyField(allow_null=True, help_text="The player's: positive when they won.")
    theoretical_win = MoneyField(allow_null=True, help_text="The house's.")


class PairSerializer(serializers.Serializer):
    dealer = serializers.CharField(source="dealer.number")
    dealer_name = serializers.CharField(source="dealer.name")
    player = serializers.IntegerField(source="player.pk")
    player_name = serializers.CharField(source="player")
    minutes = serializers.IntegerField(source="figures.minutes", help_text="Together.")
    expected_minutes = serializers.IntegerField(
        help_text="What chance gives for that player's tables and hours."
    )
    minutes_played = serializers.IntegerField(source="figures.played")
    chance = serializers.FloatField(source="figures.chance", help_text="Of so many minutes, from 0 to 1.")
    apportioned = ApportionedSerializer(
        many=True, help_text="The player's ratings, shared out by minutes. It is not what this dealer paid."
    )


class PairsSerializer(serializers.Serializer):
    since = serializers.DateField()
    until = serializers.DateField()
    tested = serializers.IntegerField(help_text="How many pairs were tested.")
    results = PairSerializer(many=True)
