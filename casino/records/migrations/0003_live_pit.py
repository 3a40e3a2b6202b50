import django.db.models.deletion
from django.db import migrations, models

from casino.migrating import QuickMigration


class Migration(QuickMigration):
    dependencies = [
        ("house", "0002_live_pit"),
        ("records", "0002_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Attachment",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("entry", models.BigIntegerField(editable=False)),
                ("name", models.CharField(max_length=120)),
                ("caption", models.CharField(blank=True, max_length=200)),
                ("media_type", models.CharField(max_length=60)),
                ("size", models.PositiveIntegerField()),
                ("sha256", models.CharField(max_length=64)),
                ("by_name", models.CharField(max_length=110)),
                ("at", models.DateTimeField()),
                ("preview", models.BinaryField(null=True)),
                ("content", models.BinaryField()),
            ],
            options={
                "db_table": "attachment",
            },
        ),
        migrations.AddField(
            model_name="notice",
            name="addressee",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="house.staff"
            ),
        ),
        migrations.AlterField(
            model_name="standing",
            name="status",
            field=models.CharField(
                choices=[("pending", "Waiting for signatures"), ("in_effect", "In effect"), ("void", "Void")],
                max_length=10,
            ),
        ),
        migrations.AddIndex(
            model_name="standing",
            index=models.Index(
                condition=models.Q(("status", "pending")), fields=["status"], name="pending_standings"
            ),
        ),
        migrations.AddField(
            model_name="attachment",
            name="by",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="+", to="house.staff"
            ),
        ),
        migrations.AddField(
            model_name="attachment",
            name="record",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="attachments", to="records.record"
            ),
        ),
        migrations.CreateModel(
            name="AttachmentWithdrawal",
            fields=[
                ("entry", models.BigIntegerField(editable=False)),
                (
                    "attachment",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        primary_key=True,
                        related_name="withdrawal",
                        serialize=False,
                        to="records.attachment",
                    ),
                ),
                ("reason", models.CharField(max_length=2000)),
                ("by_name", models.CharField(max_length=110)),
                ("at", models.DateTimeField()),
                (
                    "by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="house.staff"
                    ),
                ),
            ],
            options={
                "db_table": "attachment_withdrawal",
            },
        ),
    ]
