"""Wheels and their tests, as the API gives them."""

from rest_framework import serializers

from surveillance.wheels.models import RouletteWheel


class RouletteWheelSerializer(serializers.ModelSerializer):
    table = serializers.CharField(source="table.name", allow_null=True, help_text="Null while out of use.")
    alarm = serializers.IntegerField(source="alarm_id", allow_null=True, help_text="The notice, if raised.")

    class Meta:
        model = RouletteWheel
        fields = ["id", "name", "pockets", "table", "serviced_at", "alarm"]


def _pockets(help_text: str) -> serializers.ListField:
    return serializers.ListField(child=serializers.JSONField(), help_text=f'{help_text} Numbers, or "00".')


class HotSerializer(serializers.Serializer):
    pockets = _pockets("In the order of the wheel.")
    spins = serializers.IntegerField()
    expected = serializers.FloatField()
    p_value = serializers.FloatField(help_text="Corrected for all the pockets or arcs that were looked at.")


class WheelCheckSerializer(serializers.Serializer):
    wheel = RouletteWheelSerializer()
    spins = serializers.IntegerField()
    pockets = serializers.IntegerField()
    chi_square = serializers.FloatField(allow_null=True)
    p_value = serializers.FloatField(allow_null=True, help_text="Null below five spins a pocket.")
    biased = serializers.BooleanField(help_text="The alarm.")
    odds = serializers.FloatField(help_text="For bias against fairness. The alarm is at 100.")
    suspects = _pockets("Those behind an alarm.")
    verdict = serializers.CharField()
    hottest = HotSerializer(allow_null=True)
    arc = HotSerializer(allow_null=True)
    counts = serializers.DictField(child=serializers.IntegerField())
    notes = serializers.ListField(child=serializers.CharField(), help_text="Signs of bad data.")
