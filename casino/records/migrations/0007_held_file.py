import django.db.models.deletion
from django.db import migrations, models

from casino.migrating import QuickMigration


class Migration(QuickMigration):
    dependencies = [
        ("house", "0007_heartbeat"),
        ("records", "0006_secret_drafts"),
    ]

    operations = [
        migrations.CreateModel(
            name="HeldFile",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("digest", models.CharField(max_length=64)),
                ("name", models.CharField(max_length=100)),
                ("content", models.BinaryField()),
                ("at", models.DateTimeField()),
                (
                    "by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="house.staff"
                    ),
                ),
            ],
            options={
                "db_table": "held_file",
                "constraints": [models.UniqueConstraint(fields=("by", "digest"), name="one_held_file")],
            },
        ),
    ]
