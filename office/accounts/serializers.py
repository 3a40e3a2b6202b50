from rest_framework import serializers

from casino.house.models import ApiToken
from casino.web.fields import NumberedRowField


class TokenField(NumberedRowField):
    model, noun = ApiToken, "token"


class TokenSerializer(serializers.ModelSerializer):
    class Meta:
        model = ApiToken
        fields = ["id", "name", "created_at", "expires_at"]


class StaffTokenSerializer(TokenSerializer):
    staff = serializers.CharField(source="account.username")

    class Meta(TokenSerializer.Meta):
        fields = [*TokenSerializer.Meta.fields, "staff"]
