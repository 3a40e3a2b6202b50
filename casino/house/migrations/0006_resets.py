from datetime import timedelta

import django.db.models.deletion
from django.apps.registry import Apps
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

from casino.migrating import QuickMigration


def fill_in(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    """Whose credentials a link would now replace, and who issued each link that is still out."""
    signed = apps.get_model("records", "Signature").objects.filter(staff=models.OuterRef("staff"))
    apps.get_model("house", "Account").objects.filter(
        ~models.Q(pin_hash="")
        | ~models.Q(password__startswith="!")
        | models.Q(last_login__isnull=False)
        | models.Q(staff__active=False)
        | models.Exists(signed)
    ).update(has_chosen=True)
    entries = apps.get_model("records", "JournalEntry").objects.filter(action="invite")
    for link in apps.get_model("house", "Invitation").objects.exclude(staff=None):
        link.issued_by_id = (
            entries.filter(at=link.expires_at - timedelta(days=3)).values_list("by", flat=True).first()
        )
        link.save(update_fields=["issued_by"])


class Migration(QuickMigration):
    dependencies = [
        ("house", "0005_recovery_key"),
        ("records", "0004_imports_in_reports"),
    ]

    operations = [
        migrations.CreateModel(
            name="Reset",
            fields=[
                (
                    "staff",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="house.staff",
                    ),
                ),
                ("at", models.DateTimeField()),
                ("by_name", models.CharField(max_length=110)),
                ("witnessed", models.BooleanField()),
                ("first_signed_at", models.DateTimeField(null=True)),
            ],
            options={
                "db_table": "credentials_reset",
            },
        ),
        migrations.AddField(
            model_name="account",
            name="has_chosen",
            field=models.BooleanField(db_default=False, default=False),
        ),
        migrations.AddField(
            model_name="invitation",
            name="issued_by",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="house.staff"
            ),
        ),
        migrations.RunPython(fill_in, migrations.RunPython.noop),
    ]
