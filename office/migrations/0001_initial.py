import django.db.models.deletion
from django.db import migrations, models

from casino.migrating import ManyTables


class Migration(ManyTables):
    initial = True

    dependencies = [
        ("house", "0001_initial"),
        ("records", "0001_initial"),
        ("tables", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Handover",
            fields=[
                ("entry", models.BigIntegerField(editable=False)),
                (
                    "record",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="records.record",
                    ),
                ),
                ("message", models.CharField(blank=True, max_length=2000)),
                (
                    "into",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="house.shift",
                        verbose_name="into the shift",
                    ),
                ),
                (
                    "pit",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="tables.pit"
                    ),
                ),
            ],
            options={
                "db_table": "handover",
            },
        ),
        migrations.CreateModel(
            name="OpenItem",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("entry", models.BigIntegerField(editable=False)),
                ("subject", models.CharField(max_length=80)),
                ("text", models.TextField(verbose_name="where it stands")),
                (
                    "record",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="records.record"
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "still open",
                "db_table": "open_item",
            },
        ),
        migrations.CreateModel(
            name="SignOff",
            fields=[
                ("entry", models.BigIntegerField(editable=False)),
                (
                    "record",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="records.record",
                    ),
                ),
                ("exceptions", models.PositiveIntegerField(verbose_name="exceptions acknowledged")),
                ("remarks", models.CharField(blank=True, max_length=2000)),
                (
                    "day",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="house.day",
                        verbose_name="gaming day",
                    ),
                ),
            ],
            options={
                "db_table": "sign_off",
            },
        ),
    ]
