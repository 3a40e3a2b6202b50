from rest_framework import serializers

from casino.web.fields import RowField
from surveillance.keys.models import Key


class KeyField(RowField):
    model, column, noun = Key, "name", "key"


class KeySerializer(serializers.ModelSerializer):
    roles = serializers.SerializerMethodField(help_text="Those who may hold it.")
    holder = serializers.CharField(source="holder.number", allow_null=True, help_text="Null while it is in.")

    class Meta:
        model = Key
        fields = ["name", "opens", "roles", "active", "holder", "last_form"]

    def get_roles(self, key: Key) -> list[str]:
        return key.role_codes.split()
