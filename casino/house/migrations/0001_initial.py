import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

import casino.house.kinds
from casino.migrating import ManyTables


class Migration(ManyTables):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Account",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("password", models.CharField(max_length=128, verbose_name="password")),
                ("last_login", models.DateTimeField(blank=True, null=True, verbose_name="last login")),
                ("username", models.CharField(max_length=20, unique=True, verbose_name="staff number")),
                ("pin_hash", models.CharField(blank=True, max_length=200)),
                ("pin_misses", models.PositiveIntegerField(default=0)),
            ],
            options={
                "db_table": "account",
            },
        ),
        migrations.CreateModel(
            name="Currency",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("code", models.CharField(max_length=3, unique=True)),
                ("decimals", models.PositiveSmallIntegerField()),
            ],
            options={
                "db_table": "currency",
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Day",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("date", models.DateField(unique=True)),
                ("signed_off", models.BigIntegerField(db_index=True, null=True)),
            ],
            options={
                "db_table": "gaming_day",
                "ordering": ["date"],
            },
        ),
        migrations.CreateModel(
            name="ShiftPattern",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("position", models.PositiveSmallIntegerField(unique=True)),
                ("name", models.CharField(max_length=30)),
                ("starts", models.TimeField()),
                ("active", models.BooleanField(default=True)),
            ],
            options={
                "db_table": "shift_pattern",
                "ordering": ["position"],
            },
        ),
        migrations.CreateModel(
            name="Staff",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.CharField(max_length=20, unique=True, verbose_name="staff number")),
                ("name", models.CharField(max_length=80)),
                ("role_codes", models.CharField(max_length=200, verbose_name="roles")),
                ("active", models.BooleanField(default=True)),
            ],
            options={
                "db_table": "staff",
                "ordering": ["number"],
            },
        ),
        migrations.CreateModel(
            name="ApiToken",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=60)),
                ("digest", models.CharField(max_length=64, unique=True)),
                ("created_at", models.DateTimeField()),
                ("expires_at", models.DateTimeField()),
                (
                    "account",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="tokens",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "db_table": "api_token",
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Float",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.CharField(max_length=20, unique=True)),
                ("par_total", casino.house.kinds.MoneyField()),
                ("active", models.BooleanField(default=True)),
                (
                    "currency",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="house.currency"
                    ),
                ),
            ],
            options={
                "db_table": "chip_float",
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="House",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=80)),
                ("time_zone", models.CharField(max_length=60)),
                (
                    "number_format",
                    models.CharField(
                        choices=[
                            ("1,234.56", "1,234.56"),
                            ("1.234,56", "1.234,56"),
                            ("1 234,56", "1 234,56"),
                            ("1 234.56", "1 234.56"),
                            ("1'234.56", "1'234.56"),
                        ],
                        default="1,234.56",
                        max_length=10,
                    ),
                ),
                (
                    "paper",
                    models.CharField(
                        choices=[("A4", "A4"), ("Letter", "Letter")], default="A4", max_length=10
                    ),
                ),
                (
                    "signers",
                    models.CharField(
                        choices=[
                            ("manual", "Standard: dealer, inspector and pit boss"),
                            ("independent", "Independent: a runner carries slips, and no pit staff count"),
                            ("small", "Small house: no inspector"),
                        ],
                        default="manual",
                        max_length=20,
                    ),
                ),
                (
                    "slips_in_box",
                    models.BooleanField(
                        default=True, verbose_name="a copy of each slip goes into the drop box"
                    ),
                ),
                (
                    "rolling_float",
                    models.BooleanField(
                        default=False, verbose_name="floats roll, with no exchange back to par"
                    ),
                ),
                ("practice", models.BooleanField(default=False)),
            ],
            options={
                "db_table": "house",
                "constraints": [models.CheckConstraint(condition=models.Q(("id", 1)), name="one_house")],
            },
        ),
        migrations.CreateModel(
            name="Invitation",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("digest", models.CharField(max_length=64, unique=True)),
                ("expires_at", models.DateTimeField()),
                (
                    "staff",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="house.staff",
                    ),
                ),
            ],
            options={
                "db_table": "invitation",
            },
        ),
        migrations.AddField(
            model_name="account",
            name="staff",
            field=models.OneToOneField(
                on_delete=django.db.models.deletion.PROTECT, related_name="account", to="house.staff"
            ),
        ),
        migrations.CreateModel(
            name="Denomination",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[("chip", "Chip"), ("plaque", "Plaque"), ("note", "Note")], max_length=10
                    ),
                ),
                ("value", casino.house.kinds.MoneyField()),
                ("colour", models.CharField(blank=True, max_length=7)),
                ("active", models.BooleanField(default=True)),
                (
                    "currency",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="denominations",
                        to="house.currency",
                    ),
                ),
            ],
            options={
                "db_table": "denomination",
                "ordering": ["-value"],
                "constraints": [
                    models.UniqueConstraint(fields=("currency", "kind", "value"), name="one_denomination"),
                    models.CheckConstraint(
                        condition=models.Q(("value__gt", 0)), name="denomination_is_positive"
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="ParLine",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("value", casino.house.kinds.MoneyField()),
                ("pieces", models.PositiveIntegerField()),
                (
                    "float",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="par_lines",
                        to="house.float",
                    ),
                ),
            ],
            options={
                "db_table": "par_line",
                "ordering": ["-value"],
                "constraints": [models.UniqueConstraint(fields=("float", "value"), name="one_par_line")],
            },
        ),
        migrations.CreateModel(
            name="Shift",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("entry", models.BigIntegerField(editable=False)),
                ("position", models.PositiveSmallIntegerField()),
                ("name", models.CharField(max_length=30)),
                ("starts", models.TimeField()),
                (
                    "day",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="shifts", to="house.day"
                    ),
                ),
            ],
            options={
                "db_table": "shift",
                "constraints": [models.UniqueConstraint(fields=("day", "position"), name="one_shift")],
            },
        ),
    ]
