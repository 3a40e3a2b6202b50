from drf_spectacular.utils import extend_schema
from rest_framework import views
from rest_framework.request import Request
from rest_framework.response import Response

from casino.backup import recovery
from casino.house.roles import OVERSIGHT
from casino.records.models import Restore
from casino.web.api.base import ListView
from office.recovery.serializers import RecoveryKeySerializer, RestoreSerializer


class RecoveryKeyView(views.APIView):
    """Whether the key that opens the backups has been kept. No route gives the key itself."""

    roles = OVERSIGHT

    @extend_schema(operation_id="recovery_key", responses=RecoveryKeySerializer)
    def get(self, request: Request) -> Response:
        key = recovery.in_use()
        about = {name: getattr(key, name, None) for name in ("kept_at", "name", "recipient")}
        return Response(RecoveryKeySerializer({"kept": key is not None, **about}).data)


class RestoreList(ListView):
    """Each time that the casino was restored from a backup, with the serials that were lost."""

    roles = OVERSIGHT
    serializer_class = RestoreSerializer
    queryset = Restore.objects.prefetch_related("lost_serials")
