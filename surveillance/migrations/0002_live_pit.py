import django.db.models.deletion
from django.db import migrations, models

from casino.migrating import ManyTables


class Migration(ManyTables):
    dependencies = [
        ("house", "0002_live_pit"),
        ("records", "0003_live_pit"),
        ("surveillance", "0001_initial"),
        ("tables", "0002_live_pit"),
    ]

    operations = [
        migrations.CreateModel(
            name="Gleaning",
            fields=[
                (
                    "log",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="gleaning",
                        serialize=False,
                        to="surveillance.roundlog",
                    ),
                ),
            ],
            options={
                "db_table": "log_gleaning",
            },
        ),
        migrations.CreateModel(
            name="RouletteWheel",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=40, unique=True)),
                ("pockets", models.PositiveSmallIntegerField()),
                ("serviced_at", models.DateTimeField(null=True)),
                (
                    "alarm",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="records.notice",
                    ),
                ),
                (
                    "table",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="tables.table",
                    ),
                ),
            ],
            options={
                "verbose_name": "wheel",
                "db_table": "roulette_wheel",
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="ListedSpins",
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
                ("numbers", models.TextField()),
            ],
            options={
                "db_table": "listed_spins",
            },
        ),
        migrations.AddField(
            model_name="decision",
            name="action",
            field=models.CharField(max_length=200, null=True),
        ),
        migrations.AddField(
            model_name="decision",
            name="bought",
            field=models.CharField(max_length=200, null=True),
        ),
        migrations.AddField(
            model_name="decision",
            name="sevens",
            field=models.CharField(max_length=200, null=True, verbose_name="Super Sevens"),
        ),
        migrations.AddField(
            model_name="finding",
            name="action",
            field=models.CharField(max_length=200, null=True),
        ),
        migrations.AddField(
            model_name="finding",
            name="bought",
            field=models.CharField(max_length=200, null=True),
        ),
        migrations.AddField(
            model_name="finding",
            name="sevens",
            field=models.CharField(max_length=200, null=True, verbose_name="Super Sevens"),
        ),
        migrations.CreateModel(
            name="LastCheck",
            fields=[
                (
                    "wheel",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="last_check",
                        serialize=False,
                        to="surveillance.roulettewheel",
                    ),
                ),
                ("at", models.DateTimeField()),
                ("spins", models.IntegerField()),
                ("biased", models.BooleanField()),
                ("doubts", models.IntegerField()),
            ],
            options={
                "db_table": "wheel_last_check",
            },
        ),
        migrations.CreateModel(
            name="LoggedSpins",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("day", models.DateField()),
                ("spins", models.JSONField()),
                (
                    "gleaning",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="surveillance.gleaning",
                    ),
                ),
                (
                    "table",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="tables.table"
                    ),
                ),
            ],
            options={
                "db_table": "logged_spins",
            },
        ),
        migrations.CreateModel(
            name="SpinList",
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
                ("source", models.CharField(max_length=100)),
                ("spins", models.IntegerField()),
                ("digest", models.CharField(max_length=64, verbose_name="SHA-256 of the numbers")),
                (
                    "wheel",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="surveillance.roulettewheel",
                    ),
                ),
            ],
            options={
                "db_table": "spin_list",
            },
        ),
        migrations.CreateModel(
            name="Stay",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("entry", models.BigIntegerField(editable=False)),
                ("since", models.DateTimeField()),
                (
                    "table",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="tables.table",
                    ),
                ),
                (
                    "wheel",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="surveillance.roulettewheel",
                    ),
                ),
            ],
            options={
                "db_table": "wheel_stay",
            },
        ),
        migrations.CreateModel(
            name="WatchEntry",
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
                            ("observation", "Observation"),
                            ("breach", "Breach of procedure"),
                            ("cheating", "Suspected cheating"),
                            ("review", "Video review"),
                            ("equipment", "Equipment fault"),
                        ],
                        max_length=20,
                    ),
                ),
                ("seen_at", models.DateTimeField(null=True, verbose_name="time on the recording")),
                ("camera", models.CharField(blank=True, max_length=100, verbose_name="camera or clip")),
                ("person", models.CharField(blank=True, max_length=240, verbose_name="person described")),
                ("account", models.CharField(max_length=10000, verbose_name="what was seen")),
                (
                    "follows",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="records.record",
                        verbose_name="follows up",
                    ),
                ),
                (
                    "player",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="house.player",
                    ),
                ),
                (
                    "staff",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="house.staff",
                        verbose_name="member of staff",
                    ),
                ),
            ],
            options={
                "db_table": "watch_entry",
            },
        ),
    ]
