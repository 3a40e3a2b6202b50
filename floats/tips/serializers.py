from rest_framework import serializers

from casino.web.fields import MoneyField


class TipPointsSerializer(serializers.Serializer):
    role = serializers.CharField(allow_blank=True)
    staff = serializers.CharField(source="staff.number", allow_null=True)
    since = serializers.DateField()
    points = serializers.CharField(allow_blank=True, help_text="Blank for the usual.")


class OwnShareSerializer(serializers.Serializer):
    share_out = serializers.CharField(source="share_out.record.label")
    since = serializers.DateField(source="share_out.since")
    until = serializers.DateField(source="share_out.until")
    currency = serializers.CharField()
    pool = MoneyField(source="share_out.pool")
    minutes = serializers.IntegerField(source="share.minutes")
    points = serializers.CharField(source="share.points")
    amount = MoneyField(source="share.amount")
