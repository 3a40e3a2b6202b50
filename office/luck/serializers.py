from rest_framework import serializers

from casino.chance.luck import Verdict
from office.analysis.serializers import MonthQuery
from office.luck.queries import MONTH, QUARTER
from office.reports.serializers import amount


class LuckQuery(MonthQuery):
    span = serializers.ChoiceField([MONTH, QUARTER], default=MONTH, help_text="The month, or its quarter.")


class DayToReviewSerializer(serializers.Serializer):
    date = serializers.DateField()
    table = serializers.CharField()


class LuckStepSerializer(serializers.Serializer):
    date = serializers.DateField()
    win = amount("So far.")
    expected = amount("So far.")
    low = amount("The band's lower edge.")
    high = amount("The band's upper edge.")


class LuckFindingSerializer(serializers.Serializer):
    table = serializers.CharField(allow_null=True, help_text="Null for a whole game.")
    game = serializers.CharField()
    currency = serializers.CharField()
    verdict = serializers.CharField(help_text=f"One of: {', '.join(Verdict)}.")
    sentence = serializers.CharField()
    bases = serializers.ListField(
        child=serializers.CharField(), help_text="bets, ratings or history. A table has one at most."
    )
    grounds = serializers.CharField()
    chance = serializers.FloatField(
        allow_null=True, help_text="Of a result this low, before allowing for other tests."
    )
    path = LuckStepSerializer(many=True, help_text="Empty if there is too little play to tell.")
    review = DayToReviewSerializer(many=True)


class LuckDealerSerializer(serializers.Serializer):
    staff = serializers.CharField(help_text="The staff number.")
    sentence = serializers.CharField()
    chance = serializers.FloatField()
    review = DayToReviewSerializer(many=True)


class LuckSerializer(serializers.Serializer):
    since = serializers.DateField()
    until = serializers.DateField()
    share = serializers.FloatField(help_text="The share of fair periods that a band holds.")
    tested = serializers.IntegerField(help_text="Tables, games and dealers.")
    dealers_tested = serializers.IntegerField()
    tables = LuckFindingSerializer(many=True)
    games = LuckFindingSerializer(many=True)
    dealers = LuckDealerSerializer(many=True, help_text="Only those whose days stand out.")
