"""Surveillance's desk: uploads logs and decides on findings, through the operations."""

from types import SimpleNamespace

from django.core.files.base import ContentFile

from surveillance.audit import tasks
from surveillance.audit.imports import UploadLog
from surveillance.audit.models import RoundLog
from surveillance.audit.operations import logs
from tests.copies import played_once

HEADER = "table,round,time,dealer,player,bet,stake,result,net"
# A straight pays 35 to 1 and a split 17 to 1.
CORRECT = "AR1,1,2026-03-14 14:00,301,A,17,10,17,350"
UNDERPAID = "AR1,2,2026-03-14 14:02,301,A,17,10,17,170"
OVERPAID = "AR1,3,2026-03-14 23:30,Grace Mrema,B,8/11,5,11,90"
UNREADABLE = "AR1,4,2026-03-14 23:32,302,B,14/19,5,14,85"
NIGHT = (CORRECT, UNDERPAID, OVERPAID, UNREADABLE)


def csv(*rows, header=HEADER):
    return "\n".join([header, *rows, ""]).encode()


class Desk:
    def __init__(self, pit):
        self.pit = pit

    def upload(self, content, name="night.csv", table=None, **options):
        table = table and self.pit.table(table)
        data = {"file": ContentFile(content, name), "table": table, **options}
        return SimpleNamespace(**UploadLog().perform(self.pit.act("501"), data).answer)

    def audit(self, *rows, header=HEADER, **options):
        return _audit(self.pit, csv(*rows, header=header), **options)

    def again(self, log):
        logs.audit_again(self.pit.act("501"), log=log)
        tasks.sweep_logs()
        return RoundLog.objects.get(pk=log.pk)

    def confirm(self, log, *lines, by="501", reason="Seen on camera 4"):
        return self._decide(logs.confirm, log, lines, by, reason)

    def dismiss(self, log, *lines, by="501", reason="The log is wrong"):
        return self._decide(logs.dismiss, log, lines, by, reason)

    def _decide(self, operation, log, lines, by, reason):
        findings = list(log.findings.filter(line__in=lines))
        return operation(self.pit.act("501"), findings=findings, reason=reason, signer=self.pit.signer(by))

    def void(self, record):
        return self.pit.void(record, by="501")


@played_once
def _audit(pit, content, **options):
    log = Desk(pit).upload(content, **options).log
    tasks.sweep_logs()
    return RoundLog.objects.get(pk=log.pk)


def listed(log, *names):
    return list(log.findings.order_by("line").values_list(*names, flat=len(names) == 1))
