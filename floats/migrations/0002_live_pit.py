import django.db.models.deletion
from django.db import migrations, models

import casino.house.kinds
from casino.migrating import ManyTables


class Migration(ManyTables):
    dependencies = [
        ("floats", "0001_initial"),
        ("house", "0002_live_pit"),
        ("records", "0003_live_pit"),
        ("tables", "0002_live_pit"),
    ]

    operations = [
        migrations.CreateModel(
            name="DeskCount",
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
                ("date", models.DateField(db_index=True, verbose_name="for the gaming day")),
                ("at", models.DateTimeField(verbose_name="counted at")),
            ],
            options={
                "db_table": "desk_count",
            },
        ),
        migrations.CreateModel(
            name="StockChange",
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
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("owned", "All that the house owns"),
                            ("bought", "Bought new"),
                            ("destroyed", "Destroyed"),
                        ],
                        max_length=10,
                        verbose_name="chips",
                    ),
                ),
                ("at", models.DateTimeField(verbose_name="as at")),
            ],
            options={
                "db_table": "chip_stock_change",
            },
        ),
        migrations.CreateModel(
            name="Tray",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("entry", models.BigIntegerField(editable=False)),
                ("in_use", models.BooleanField()),
                (
                    "count",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="records.record"
                    ),
                ),
                (
                    "float",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="house.float",
                    ),
                ),
                (
                    "period",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="tables.period",
                    ),
                ),
            ],
            options={
                "db_table": "desk_tray",
            },
        ),
        migrations.CreateModel(
            name="TrayPar",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("entry", models.BigIntegerField(editable=False)),
                ("value", casino.house.kinds.MoneyField()),
                ("pieces", models.PositiveIntegerField()),
                (
                    "tray",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="par_lines",
                        to="floats.tray",
                    ),
                ),
            ],
            options={
                "db_table": "desk_tray_par",
            },
        ),
        migrations.CreateModel(
            name="HourlyEstimate",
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
                ("value_low", models.BooleanField(null=True, verbose_name="a chip value is running out")),
                (
                    "period",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="tables.period",
                    ),
                ),
            ],
            options={
                "db_table": "hourly_estimate",
                "indexes": [models.Index(fields=["period", "record"], name="estimates_in_order")],
            },
        ),
    ]
