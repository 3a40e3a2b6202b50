import django.db.models.deletion
from django.db import migrations, models

import casino.house.kinds
from casino.migrating import ManyTables


class Migration(ManyTables):
    initial = True

    dependencies = [
        ("house", "0001_initial"),
        ("records", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="DropBox",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.CharField(max_length=30, unique=True)),
                ("active", models.BooleanField(default=True)),
            ],
            options={
                "db_table": "drop_box",
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Lid",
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
                ("locked", models.BooleanField()),
            ],
            options={
                "db_table": "lid",
            },
        ),
        migrations.CreateModel(
            name="Box",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "stage",
                    models.CharField(
                        choices=[
                            ("on_table", "On the table"),
                            ("waiting", "Waiting for the count"),
                            ("counting", "Count being signed"),
                            ("counted", "Counted"),
                        ],
                        db_index=True,
                        max_length=10,
                    ),
                ),
                (
                    "day",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="house.day"
                    ),
                ),
                (
                    "drop_box",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="uses", to="tables.dropbox"
                    ),
                ),
            ],
            options={
                "db_table": "box",
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="BoxChange",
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
                ("put_on", models.CharField(max_length=30)),
                (
                    "taken_off",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="tables.box"
                    ),
                ),
            ],
            options={
                "db_table": "box_change",
            },
        ),
        migrations.CreateModel(
            name="CheckedBet",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("entry", models.BigIntegerField(editable=False)),
                ("bet", models.CharField(blank=True, max_length=200)),
                ("box", models.CharField(blank=True, max_length=200)),
                ("cards", models.CharField(blank=True, max_length=200)),
                ("stake", casino.house.kinds.MoneyField()),
                ("insurance", casino.house.kinds.MoneyField(null=True)),
                ("even_money", models.BooleanField(null=True)),
                (
                    "record",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="records.record"
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "bets",
                "db_table": "checked_bet",
            },
        ),
        migrations.CreateModel(
            name="CheckedPart",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("entry", models.BigIntegerField(editable=False)),
                ("label", models.TextField(verbose_name="part")),
                ("stake", casino.house.kinds.MoneyField()),
                ("odds", models.CharField(max_length=40)),
                ("amount", casino.house.kinds.MoneyField(verbose_name="gain or loss")),
                (
                    "record",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="records.record"
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "in the order of paying",
                "db_table": "checked_part",
            },
        ),
        migrations.CreateModel(
            name="Click",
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
                        choices=[("cash", "Cash"), ("plaques", "Plaques")],
                        max_length=10,
                        verbose_name="dropped",
                    ),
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
                "db_table": "click",
            },
        ),
        migrations.CreateModel(
            name="HouseGame",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("game", models.TextField(blank=True)),
                ("smallest_chip", casino.house.kinds.MoneyField(default=1)),
                ("dozen_minimum", casino.house.kinds.MoneyField(null=True)),
                ("dozen_maximum", casino.house.kinds.MoneyField(null=True)),
                ("even_chance_minimum", casino.house.kinds.MoneyField(null=True)),
                ("even_chance_maximum", casino.house.kinds.MoneyField(null=True)),
                ("name", models.CharField(max_length=30, unique=True)),
                ("based_on", models.CharField(max_length=30)),
                ("active", models.BooleanField(default=True)),
                (
                    "currency",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="house.currency"
                    ),
                ),
            ],
            options={
                "db_table": "house_game",
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Period",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("entry", models.BigIntegerField(editable=False)),
                (
                    "game",
                    models.CharField(
                        choices=[
                            ("roulette", "Roulette"),
                            ("blackjack", "Blackjack"),
                            ("other", "Other game"),
                        ],
                        max_length=30,
                    ),
                ),
                ("minimum", casino.house.kinds.MoneyField()),
                ("maximum", casino.house.kinds.MoneyField()),
                ("started_at", models.DateTimeField()),
                (
                    "float",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="house.float"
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
                "db_table": "period",
            },
        ),
        migrations.CreateModel(
            name="Cover",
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
                    "box",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="covers", to="tables.box"
                    ),
                ),
                (
                    "period",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="covers", to="tables.period"
                    ),
                ),
            ],
            options={
                "db_table": "cover",
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Pit",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=30, unique=True)),
                ("active", models.BooleanField(default=True)),
                ("handed_over_at", models.DateTimeField(null=True)),
                (
                    "boss",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="house.staff",
                    ),
                ),
                (
                    "shift",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="house.shift",
                    ),
                ),
            ],
            options={
                "db_table": "pit",
                "ordering": ["id"],
            },
        ),
        migrations.AddField(
            model_name="period",
            name="pit",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="+", to="tables.pit"
            ),
        ),
        migrations.CreateModel(
            name="Table",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=20, unique=True)),
                (
                    "game",
                    models.CharField(
                        choices=[
                            ("roulette", "Roulette"),
                            ("blackjack", "Blackjack"),
                            ("other", "Other game"),
                        ],
                        max_length=30,
                    ),
                ),
                ("rules", models.CharField(blank=True, max_length=30)),
                ("minimum", casino.house.kinds.MoneyField()),
                ("maximum", casino.house.kinds.MoneyField()),
                ("tip_box", models.BooleanField(default=True)),
                ("has_wheel", models.BooleanField(default=False)),
                ("packs", models.PositiveSmallIntegerField(default=0)),
                ("active", models.BooleanField(default=True)),
                (
                    "phase",
                    models.CharField(
                        choices=[
                            ("closed", "Closed"),
                            ("opening", "Opening"),
                            ("open", "Open"),
                            ("counting", "Shift count"),
                            ("closing", "Closing"),
                        ],
                        default="closed",
                        max_length=10,
                    ),
                ),
                ("lid_locked", models.BooleanField(default=False)),
                (
                    "box",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="tables.box",
                    ),
                ),
                (
                    "currency",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="house.currency"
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
                    "float",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="table",
                        to="house.float",
                    ),
                ),
                (
                    "home_float",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="house.float",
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
                    "period",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="tables.period",
                    ),
                ),
                (
                    "pit",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="tables", to="tables.pit"
                    ),
                ),
            ],
            options={
                "db_table": "gaming_table",
                "ordering": ["id"],
            },
        ),
        migrations.AddField(
            model_name="period",
            name="table",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="+", to="tables.table"
            ),
        ),
        migrations.AddField(
            model_name="dropbox",
            name="table",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="tables.table"
            ),
        ),
        migrations.AddField(
            model_name="box",
            name="table",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="+", to="tables.table"
            ),
        ),
        migrations.CreateModel(
            name="TableRules",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("entry", models.BigIntegerField(editable=False)),
                ("game", models.TextField(blank=True)),
                ("smallest_chip", casino.house.kinds.MoneyField(default=1)),
                ("dozen_minimum", casino.house.kinds.MoneyField(null=True)),
                ("dozen_maximum", casino.house.kinds.MoneyField(null=True)),
                ("even_chance_minimum", casino.house.kinds.MoneyField(null=True)),
                ("even_chance_maximum", casino.house.kinds.MoneyField(null=True)),
                ("since", models.DateTimeField()),
                ("name", models.CharField(blank=True, max_length=30)),
                ("minimum", casino.house.kinds.MoneyField()),
                ("maximum", casino.house.kinds.MoneyField()),
                (
                    "table",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="tables.table"
                    ),
                ),
            ],
            options={
                "db_table": "table_rules",
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="CheckedRound",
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
                ("dealer_name", models.CharField(max_length=110, verbose_name="dealer's name at the time")),
                ("result", models.CharField(blank=True, max_length=200)),
                ("multipliers", models.CharField(blank=True, max_length=200)),
                ("dealer_cards", models.CharField(blank=True, max_length=200, verbose_name="dealer's cards")),
                (
                    "terms",
                    models.CharField(
                        choices=[
                            ("paid", "Winnings alone"),
                            ("returned", "Winnings and stakes"),
                            ("net", "Net gain or loss"),
                        ],
                        max_length=10,
                        verbose_name="counted as",
                    ),
                ),
                ("due", casino.house.kinds.MoneyField(null=True)),
                ("recorded", casino.house.kinds.MoneyField(null=True, verbose_name="actually paid")),
                ("handed_back", casino.house.kinds.MoneyField(null=True)),
                (
                    "verdict",
                    models.CharField(
                        choices=[
                            ("correct", "Correct"),
                            ("overpaid", "Overpaid"),
                            ("underpaid", "Underpaid"),
                            ("settled", "Settled: no payment was given"),
                            ("irregular", "Irregular"),
                        ],
                        max_length=10,
                    ),
                ),
                ("slip", models.TextField(blank=True, verbose_name="likely slip")),
                ("notes", models.TextField(blank=True)),
                (
                    "dealer",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="house.staff"
                    ),
                ),
                (
                    "rules",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="tables.tablerules"
                    ),
                ),
            ],
            options={
                "db_table": "checked_round",
            },
        ),
        migrations.AddConstraint(
            model_name="table",
            constraint=models.CheckConstraint(
                condition=models.Q(("maximum__gte", models.F("minimum")), ("minimum__gt", 0)),
                name="limits_are_in_order",
            ),
        ),
        migrations.AddConstraint(
            model_name="box",
            constraint=models.UniqueConstraint(
                condition=models.Q(("stage", "counted"), _negated=True),
                fields=("drop_box",),
                name="one_use_of_a_box",
            ),
        ),
        migrations.AddConstraint(
            model_name="checkedround",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(("due__isnull", True), ("verdict", "irregular")),
                    models.Q(("due__isnull", False), ("recorded__isnull", True), ("verdict", "settled")),
                    models.Q(
                        ("due__isnull", False),
                        ("recorded__isnull", False),
                        models.Q(
                            models.Q(("recorded", models.F("due")), ("verdict", "correct")),
                            models.Q(("recorded__gt", models.F("due")), ("verdict", "overpaid")),
                            models.Q(("recorded__lt", models.F("due")), ("verdict", "underpaid")),
                            _connector="OR",
                        ),
                    ),
                    _connector="OR",
                ),
                name="verdict_follows_the_amounts",
            ),
        ),
    ]
