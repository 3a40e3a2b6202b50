from django.apps.registry import Apps
from django.db import migrations, models

from casino.migrating import QuickMigration


def keep_readings(apps: Apps, _: object) -> None:
    """A log that is here already is read again as it was first, so that its findings stay the same."""
    logs, files = (apps.get_model("surveillance", name).objects for name in ("RoundLog", "LogFile"))
    for key in list(files.values_list("pk", flat=True)):
        content, choices = bytes(files.get(pk=key).content), {"hidden_rows": "count", "sum_rows": "count"}
        is_unicode = b"\0" in content[:512] or content.decode(errors="ignore").encode() == content
        logs.filter(pk=key).update(choices=choices if is_unicode else choices | {"encoding": "cp1252"})


class Migration(QuickMigration):
    dependencies = [("surveillance", "0005_tallies")]

    operations = [
        migrations.AddField(model_name="roundlog", name="choices", field=models.JSONField(default=dict)),
        migrations.AddField(model_name="roundlog", name="how_read", field=models.JSONField(default=list)),
        migrations.RunPython(keep_readings, migrations.RunPython.noop),
    ]
