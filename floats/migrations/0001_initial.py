import django.db.models.deletion
from django.db import migrations, models

import casino.house.kinds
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
            name="Exchange",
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
                ("excess", casino.house.kinds.MoneyField(verbose_name="excess to the cash desk")),
                ("issued", casino.house.kinds.MoneyField(verbose_name="issued to the float")),
                ("left_at", casino.house.kinds.MoneyField(verbose_name="float left at")),
                ("par", casino.house.kinds.MoneyField()),
                (
                    "float",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="house.float"
                    ),
                ),
                (
                    "follows",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="tables.period",
                        verbose_name="after the close of",
                    ),
                ),
            ],
            options={
                "db_table": "exchange",
            },
        ),
        migrations.CreateModel(
            name="FloatMove",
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
                    "float",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="house.float"
                    ),
                ),
            ],
            options={
                "db_table": "float_move",
            },
        ),
        migrations.CreateModel(
            name="SlipCopy",
            fields=[
                ("entry", models.BigIntegerField(editable=False)),
                (
                    "slip",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="records.record",
                    ),
                ),
                (
                    "box",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="tables.box"
                    ),
                ),
            ],
            options={
                "db_table": "slip_copy",
            },
        ),
        migrations.CreateModel(
            name="SlipParking",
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
                ("chips_moved", models.BooleanField(verbose_name="the chips had already moved")),
                (
                    "slip",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="records.record",
                        verbose_name="parks",
                    ),
                ),
            ],
            options={
                "db_table": "slip_parking",
            },
        ),
        migrations.CreateModel(
            name="SlipRefusal",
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
                    "slip",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="records.record",
                        verbose_name="refuses",
                    ),
                ),
            ],
            options={
                "db_table": "slip_refusal",
            },
        ),
        migrations.CreateModel(
            name="SlipTick",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("entry", models.BigIntegerField(editable=False)),
                ("found", models.BooleanField()),
                (
                    "record",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="records.record"
                    ),
                ),
                (
                    "slip",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="records.record"
                    ),
                ),
            ],
            options={
                "verbose_name": "slip issued",
                "verbose_name_plural": "slips issued",
                "db_table": "slip_tick",
            },
        ),
        migrations.CreateModel(
            name="Count",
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
                ("par", casino.house.kinds.MoneyField()),
                ("box", models.CharField(blank=True, max_length=30, verbose_name="drop box put on")),
                (
                    "ends",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="tables.period",
                        verbose_name="ends the period",
                    ),
                ),
                (
                    "float",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="house.float"
                    ),
                ),
                (
                    "starts",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="tables.period",
                        verbose_name="starts the period",
                    ),
                ),
            ],
            options={
                "db_table": "float_count",
                "constraints": [
                    models.CheckConstraint(
                        condition=models.Q(
                            ("ends__isnull", False), ("starts__isnull", False), _connector="OR"
                        ),
                        name="count_has_a_period",
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="SoftCount",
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
                ("coins", casino.house.kinds.MoneyField()),
                ("tips", casino.house.kinds.MoneyField()),
                ("antes", casino.house.kinds.MoneyField()),
                (
                    "other_slips",
                    models.CharField(blank=True, max_length=200, verbose_name="other slips found"),
                ),
                (
                    "box",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="tables.box",
                        verbose_name="drop box",
                    ),
                ),
            ],
            options={
                "db_table": "soft_count",
                "constraints": [
                    models.CheckConstraint(
                        condition=models.Q(("antes__gte", 0), ("coins__gte", 0), ("tips__gte", 0)),
                        name="soft_count_is_not_negative",
                    )
                ],
            },
        ),
    ]
