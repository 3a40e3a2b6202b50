import django.db.models.deletion
from django.db import migrations, models

import casino.house.kinds


class Migration(migrations.Migration):
    dependencies = [
        ("house", "0002_live_pit"),
        ("tables", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="RotaLetter",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("letter", models.CharField(max_length=2, unique=True)),
                ("name", models.CharField(max_length=30)),
                ("starts", models.TimeField(null=True)),
                ("ends", models.TimeField(null=True)),
                ("active", models.BooleanField(default=True)),
            ],
            options={
                "db_table": "rota_letter",
                "ordering": ["id"],
            },
        ),
        migrations.AddField(
            model_name="checkedbet",
            name="action",
            field=models.CharField(max_length=200, null=True),
        ),
        migrations.AddField(
            model_name="checkedbet",
            name="bought",
            field=models.CharField(max_length=200, null=True),
        ),
        migrations.AddField(
            model_name="checkedbet",
            name="sevens",
            field=casino.house.kinds.MoneyField(null=True, verbose_name="Super Sevens"),
        ),
        migrations.AddField(
            model_name="checkedround",
            name="returned",
            field=casino.house.kinds.MoneyField(
                null=True, verbose_name="returned to the player, with stakes"
            ),
        ),
        migrations.AlterField(
            model_name="period",
            name="game",
            field=models.CharField(
                choices=[
                    ("roulette", "Roulette"),
                    ("blackjack", "Blackjack"),
                    ("pontoon", "Pontoon"),
                    ("caribbean-stud", "Caribbean Stud"),
                    ("russian-poker", "Russian Poker"),
                    ("other", "Other game"),
                ],
                max_length=30,
            ),
        ),
        migrations.AlterField(
            model_name="table",
            name="game",
            field=models.CharField(
                choices=[
                    ("roulette", "Roulette"),
                    ("blackjack", "Blackjack"),
                    ("pontoon", "Pontoon"),
                    ("caribbean-stud", "Caribbean Stud"),
                    ("russian-poker", "Russian Poker"),
                    ("other", "Other game"),
                ],
                max_length=30,
            ),
        ),
        migrations.CreateModel(
            name="ConfirmedPayTable",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("entry", models.BigIntegerField(editable=False)),
                ("name", models.CharField(max_length=30)),
                ("family", models.CharField(max_length=30)),
                ("odds", models.TextField()),
                ("at", models.DateTimeField()),
                (
                    "by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="house.staff"
                    ),
                ),
            ],
            options={
                "db_table": "confirmed_pay_table",
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Duty",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("day", models.DateField(db_index=True)),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("expected", "Running late"),
                            ("present", "On duty"),
                            ("left", "Gone home"),
                            ("sick", "Sick"),
                            ("absent", "Absent"),
                            ("void", "Entered in error"),
                        ],
                        max_length=10,
                    ),
                ),
                ("rostered_from", models.DateTimeField(null=True)),
                ("rostered_until", models.DateTimeField(null=True)),
                ("due_from", models.DateTimeField()),
                ("due_until", models.DateTimeField()),
                ("arrived_at", models.DateTimeField(null=True)),
                ("left_at", models.DateTimeField(null=True)),
                ("reported", models.BooleanField(default=False)),
                (
                    "staff",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="house.staff"
                    ),
                ),
            ],
            options={
                "db_table": "duty",
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="DutyNote",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("entry", models.BigIntegerField(editable=False)),
                ("at", models.DateTimeField()),
                ("text", models.CharField(max_length=300)),
                ("reason", models.CharField(blank=True, max_length=2000)),
                (
                    "by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="house.staff"
                    ),
                ),
                (
                    "duty",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="notes", to="tables.duty"
                    ),
                ),
            ],
            options={
                "db_table": "duty_note",
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Posting",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("entry", models.BigIntegerField(editable=False)),
                ("since", models.DateTimeField(db_index=True)),
                (
                    "source",
                    models.CharField(
                        choices=[
                            ("opening", "Opening sheet"),
                            ("break_list", "Break list"),
                            ("hand", "By hand"),
                            ("closing", "Closing sheet"),
                        ],
                        max_length=10,
                    ),
                ),
                (
                    "by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="house.staff",
                    ),
                ),
                (
                    "chipper",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="house.staff",
                    ),
                ),
                (
                    "dealer",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="house.staff",
                    ),
                ),
                (
                    "inspector",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="house.staff",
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
                "db_table": "posting",
            },
        ),
        migrations.CreateModel(
            name="RotaMonth",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("month", models.DateField()),
                ("letters", models.CharField(max_length=100)),
                (
                    "staff",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="house.staff"
                    ),
                ),
            ],
            options={
                "db_table": "rota_month",
            },
        ),
        migrations.CreateModel(
            name="Skill",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "game",
                    models.CharField(
                        choices=[
                            ("roulette", "Roulette"),
                            ("blackjack", "Blackjack"),
                            ("pontoon", "Pontoon"),
                            ("caribbean-stud", "Caribbean Stud"),
                            ("russian-poker", "Russian Poker"),
                            ("other", "Other game"),
                        ],
                        max_length=30,
                    ),
                ),
                ("grade", models.PositiveSmallIntegerField(null=True)),
                ("last_dealt", models.DateField(null=True)),
                (
                    "staff",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="house.staff"
                    ),
                ),
            ],
            options={
                "db_table": "skill",
            },
        ),
        migrations.CreateModel(
            name="TableGrade",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("grade", models.PositiveSmallIntegerField()),
                (
                    "table",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="tables.table"
                    ),
                ),
            ],
            options={
                "db_table": "table_grade",
            },
        ),
        migrations.CreateModel(
            name="Trainee",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("active", models.BooleanField(default=True)),
                (
                    "staff",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="house.staff"
                    ),
                ),
            ],
            options={
                "db_table": "trainee",
            },
        ),
        migrations.CreateModel(
            name="Connection",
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
                        choices=[("relative", "Relative"), ("friend", "Close friend")], max_length=10
                    ),
                ),
                ("declared_at", models.DateTimeField()),
                ("active", models.BooleanField(default=True)),
                (
                    "player",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="house.player"
                    ),
                ),
                (
                    "staff",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="house.staff"
                    ),
                ),
            ],
            options={
                "db_table": "connection",
                "ordering": ["id"],
                "constraints": [models.UniqueConstraint(fields=("staff", "player"), name="one_connection")],
            },
        ),
        migrations.AddConstraint(
            model_name="duty",
            constraint=models.UniqueConstraint(
                condition=models.Q(("status", "present")), fields=("staff",), name="on_duty_once"
            ),
        ),
        migrations.AddConstraint(
            model_name="rotamonth",
            constraint=models.UniqueConstraint(fields=("month", "staff"), name="one_rota_month"),
        ),
        migrations.AddConstraint(
            model_name="skill",
            constraint=models.UniqueConstraint(fields=("staff", "game"), name="one_skill"),
        ),
    ]
