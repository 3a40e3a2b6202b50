import django.db.models.deletion
from django.db import migrations, models

import casino.house.kinds
from casino.migrating import ManyTables


class Migration(ManyTables):
    dependencies = [
        ("house", "0002_live_pit"),
        ("office", "0001_initial"),
        ("records", "0003_live_pit"),
        ("surveillance", "0002_live_pit"),
        ("tables", "0002_live_pit"),
    ]

    operations = [
        migrations.CreateModel(
            name="KeptDay",
            fields=[
                (
                    "day",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="kept",
                        serialize=False,
                        to="house.day",
                    ),
                ),
                ("revision", models.BigIntegerField()),
            ],
            options={
                "db_table": "kept_day",
            },
        ),
        migrations.CreateModel(
            name="NightlyRun",
            fields=[
                ("task", models.CharField(max_length=60, primary_key=True, serialize=False)),
                ("day", models.DateField()),
            ],
            options={
                "db_table": "nightly_run",
            },
        ),
        migrations.CreateModel(
            name="ResultImport",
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
                ("file_name", models.CharField(max_length=100, verbose_name="file")),
                ("file_digest", models.CharField(max_length=64, verbose_name="SHA-256 of the file")),
                ("since", models.DateField(verbose_name="first day")),
                ("until", models.DateField(verbose_name="last day")),
                ("results", models.PositiveIntegerField(verbose_name="daily results")),
            ],
            options={
                "db_table": "result_import",
            },
        ),
        migrations.CreateModel(
            name="ResultsFile",
            fields=[
                (
                    "by",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="house.staff",
                    ),
                ),
                ("name", models.CharField(max_length=100)),
                ("digest", models.CharField(max_length=64)),
                ("content", models.BinaryField()),
            ],
            options={
                "db_table": "results_file",
            },
        ),
        migrations.CreateModel(
            name="WeighedLog",
            fields=[
                (
                    "log",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="weighed",
                        serialize=False,
                        to="surveillance.roundlog",
                    ),
                ),
                ("run", models.CharField(max_length=32)),
            ],
            options={
                "db_table": "weighed_log",
            },
        ),
        migrations.CreateModel(
            name="LuckAlarm",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("entry", models.BigIntegerField(editable=False)),
                ("subject", models.CharField(max_length=120, unique=True)),
                (
                    "notice",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="records.notice",
                    ),
                ),
            ],
            options={
                "db_table": "luck_alarm",
            },
        ),
        migrations.CreateModel(
            name="LoggedPlay",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("date", models.DateField(db_index=True)),
                ("first_at", models.DateTimeField(null=True)),
                ("last_at", models.DateTimeField(null=True)),
                ("rounds", models.IntegerField(default=0)),
                ("result", models.FloatField(default=0)),
                ("mean", models.FloatField(default=0)),
                ("variance", models.FloatField(default=0)),
                ("third", models.FloatField(default=0)),
                ("dealers", models.JSONField(default=dict)),
                (
                    "table",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="tables.table"
                    ),
                ),
                (
                    "log",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="office.weighedlog"
                    ),
                ),
            ],
            options={
                "db_table": "logged_play",
            },
        ),
        migrations.CreateModel(
            name="ImportedResult",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("entry", models.BigIntegerField(editable=False)),
                ("date", models.DateField(db_index=True)),
                ("table", models.CharField(max_length=20)),
                ("game", models.CharField(max_length=30)),
                ("drop", casino.house.kinds.MoneyField()),
                ("win", casino.house.kinds.MoneyField()),
                (
                    "currency",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="house.currency",
                    ),
                ),
                (
                    "record",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="records.record",
                    ),
                ),
            ],
            options={
                "db_table": "imported_result",
                "constraints": [
                    models.CheckConstraint(condition=models.Q(("drop__gte", 0)), name="imported_drop_is_real")
                ],
            },
        ),
        migrations.CreateModel(
            name="KeptFigure",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("date", models.DateField(db_index=True)),
                ("shift", models.CharField(blank=True, max_length=30)),
                ("table", models.CharField(max_length=20)),
                ("game", models.CharField(max_length=30)),
                ("basis", models.CharField(max_length=10)),
                ("drop", casino.house.kinds.MoneyField(null=True)),
                ("win", casino.house.kinds.MoneyField(null=True)),
                (
                    "currency",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="house.currency",
                    ),
                ),
                (
                    "day",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="office.keptday"
                    ),
                ),
            ],
            options={
                "db_table": "kept_figure",
                "indexes": [models.Index(fields=["shift", "date"], name="kept_figures_by_date")],
            },
        ),
    ]
