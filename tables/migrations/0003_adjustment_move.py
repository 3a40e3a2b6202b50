import django.db.models.deletion
from django.db import migrations, models

from casino.migrating import QuickMigration


class Migration(QuickMigration):
    dependencies = [
        ("house", "0003_two_step"),
        ("records", "0003_live_pit"),
        ("tables", "0002_live_pit"),
    ]

    operations = [
        migrations.CreateModel(
            name="AdjustmentMove",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("entry", models.BigIntegerField(editable=False)),
                (
                    "cause",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="records.record",
                    ),
                ),
                (
                    "record",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="records.record"
                    ),
                ),
                (
                    "shift",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="house.shift"
                    ),
                ),
            ],
            options={
                "db_table": "dispute_adjustment_move",
            },
        ),
    ]
