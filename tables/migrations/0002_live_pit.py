import django.db.models.deletion
from django.db import migrations, models

import casino.house.kinds
from casino.migrating import ManyTables


class Migration(ManyTables):
    dependencies = [
        ("house", "0002_live_pit"),
        ("records", "0003_live_pit"),
        ("tables", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="BreakRules",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("longest_run", models.PositiveSmallIntegerField(default=3)),
                ("inspectors_run", models.PositiveSmallIntegerField(default=6)),
                ("stay_put", models.BooleanField(default=True)),
                ("tables_per_inspector", models.PositiveSmallIntegerField(default=2)),
                ("rusty_after_days", models.PositiveSmallIntegerField(default=365)),
            ],
            options={
                "db_table": "break_rules",
            },
        ),
        migrations.CreateModel(
            name="ColourLimits",
            fields=[
                (
                    "currency",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="house.currency",
                    ),
                ),
                ("prove_from", casino.house.kinds.MoneyField()),
                ("card_minimum", casino.house.kinds.MoneyField()),
                ("card_first_purchase", casino.house.kinds.MoneyField()),
            ],
            options={
                "db_table": "colour_limits",
            },
        ),
        migrations.CreateModel(
            name="ColourSet",
            fields=[
                (
                    "table",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="tables.table",
                    ),
                ),
                ("colour_codes", models.CharField(blank=True, max_length=120)),
                ("par", models.PositiveSmallIntegerField()),
            ],
            options={
                "db_table": "colour_set",
            },
        ),
        migrations.CreateModel(
            name="DisputeStanding",
            fields=[
                (
                    "dispute",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="records.record",
                    ),
                ),
                (
                    "stage",
                    models.CharField(
                        choices=[
                            ("open", "Open"),
                            ("settled", "Settled, to be written up"),
                            ("closed", "Closed"),
                            ("void", "Void"),
                        ],
                        db_index=True,
                        max_length=10,
                    ),
                ),
                (
                    "level",
                    models.CharField(
                        choices=[
                            ("inspector", "Inspector"),
                            ("pit_boss", "Pit boss"),
                            ("manager", "Manager"),
                            ("regulator", "Regulator"),
                        ],
                        max_length=10,
                    ),
                ),
                ("waiting_for", models.CharField(blank=True, max_length=100)),
                ("due_at", models.DateTimeField(null=True)),
                ("held", casino.house.kinds.MoneyField(null=True)),
            ],
            options={
                "db_table": "dispute_standing",
            },
        ),
        migrations.CreateModel(
            name="FormerHours",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("entry", models.BigIntegerField(editable=False)),
                ("letter", models.CharField(max_length=2)),
                ("starts", models.TimeField(null=True)),
                ("ends", models.TimeField(null=True)),
                ("until", models.DateTimeField()),
            ],
            options={
                "db_table": "rota_former_hours",
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Pace",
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
                        unique=True,
                    ),
                ),
                ("rounds_an_hour", models.PositiveSmallIntegerField()),
            ],
            options={
                "db_table": "game_pace",
            },
        ),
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
        migrations.CreateModel(
            name="TopUp",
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
                    "colour",
                    models.CharField(
                        choices=[
                            ("red", "Red"),
                            ("blue", "Blue"),
                            ("green", "Green"),
                            ("yellow", "Yellow"),
                            ("orange", "Orange"),
                            ("purple", "Purple"),
                            ("pink", "Pink"),
                            ("brown", "Brown"),
                            ("grey", "Grey"),
                            ("white", "White"),
                            ("black", "Black"),
                            ("turquoise", "Turquoise"),
                            ("lime", "Lime"),
                            ("maroon", "Maroon"),
                        ],
                        max_length=12,
                    ),
                ),
                ("pieces", models.IntegerField(verbose_name="spare pieces added")),
                ("held", models.IntegerField(verbose_name="the table now has")),
            ],
            options={
                "db_table": "colour_top_up",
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
        migrations.AddField(
            model_name="click",
            name="cash_day",
            field=models.DateField(db_index=True, null=True, verbose_name="player's day"),
        ),
        migrations.AddField(
            model_name="click",
            name="player",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="house.player"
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
            name="Bar",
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
                        choices=[("barred", "Barred"), ("self_excluded", "Self-excluded")], max_length=15
                    ),
                ),
                ("until", models.DateField(null=True)),
                ("stands", models.BooleanField(default=True)),
                (
                    "player",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="house.player"
                    ),
                ),
            ],
            options={
                "db_table": "player_bar",
            },
        ),
        migrations.CreateModel(
            name="BreakList",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("day", models.DateField()),
                ("name", models.CharField(max_length=30)),
                ("starts_at", models.DateTimeField()),
                ("ends_at", models.DateTimeField(db_index=True)),
                ("version", models.PositiveIntegerField(default=0)),
                ("followed", models.PositiveSmallIntegerField(default=0)),
                ("ended", models.BooleanField(db_index=True, default=False)),
            ],
            options={
                "db_table": "break_list",
                "constraints": [models.UniqueConstraint(fields=("day", "name"), name="one_break_list")],
            },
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
            name="Debt",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "colour",
                    models.CharField(
                        choices=[
                            ("red", "Red"),
                            ("blue", "Blue"),
                            ("green", "Green"),
                            ("yellow", "Yellow"),
                            ("orange", "Orange"),
                            ("purple", "Purple"),
                            ("pink", "Pink"),
                            ("brown", "Brown"),
                            ("grey", "Grey"),
                            ("white", "White"),
                            ("black", "Black"),
                            ("turquoise", "Turquoise"),
                            ("lime", "Lime"),
                            ("maroon", "Maroon"),
                        ],
                        max_length=12,
                    ),
                ),
                ("marked_at", casino.house.kinds.MoneyField()),
                ("redeems_at", casino.house.kinds.MoneyField()),
                ("pieces", models.IntegerField()),
                ("outstanding", models.IntegerField()),
                ("effect_entry", models.BigIntegerField()),
                ("void_entry", models.BigIntegerField(null=True)),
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
                (
                    "table",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="tables.table"
                    ),
                ),
            ],
            options={
                "db_table": "colour_debt",
            },
        ),
        migrations.CreateModel(
            name="DeskDeal",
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
                    "means",
                    models.CharField(
                        choices=[("cash", "Cash"), ("other", "Cheque or transfer")],
                        max_length=10,
                        verbose_name="paid in",
                    ),
                ),
                ("cash_day", models.DateField(db_index=True, verbose_name="player's day")),
                (
                    "player",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="house.player"
                    ),
                ),
            ],
            options={
                "db_table": "desk_deal",
            },
        ),
        migrations.CreateModel(
            name="DeskPayment",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("entry", models.BigIntegerField(editable=False)),
                ("cash_day", models.DateField(db_index=True, verbose_name="player's day")),
                ("at", models.DateTimeField()),
                ("by_name", models.CharField(max_length=110)),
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
                    "record",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="records.record"
                    ),
                ),
            ],
            options={
                "db_table": "desk_payment",
            },
        ),
        migrations.CreateModel(
            name="Dispute",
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
                    "player_name",
                    models.CharField(blank=True, max_length=160, verbose_name="player's name at the time"),
                ),
                (
                    "dealer_name",
                    models.CharField(blank=True, max_length=110, verbose_name="dealer's name at the time"),
                ),
                ("claimed", casino.house.kinds.MoneyField(null=True)),
                (
                    "held",
                    casino.house.kinds.MoneyField(
                        null=True, verbose_name="bet held at the back of the table"
                    ),
                ),
                ("video", models.CharField(blank=True, max_length=200, verbose_name="video reference")),
                (
                    "player_account",
                    models.CharField(blank=True, max_length=20000, verbose_name="player's account"),
                ),
                (
                    "other_account",
                    models.CharField(blank=True, max_length=20000, verbose_name="other player's account"),
                ),
                (
                    "staff_account",
                    models.CharField(blank=True, max_length=20000, verbose_name="dealer's account"),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("not_paid", "Not paid"),
                            ("underpaid", "Paid too little"),
                            ("whose_bet", "Two players claim one bet"),
                            ("misplaced", "Where a bet was placed"),
                            ("card_call", "Whether a card was called"),
                            ("others_box", "Calling on another's box"),
                            ("hand_read", "How a hand was read"),
                            ("play_taken", "Fold, raise or exchange mistaken"),
                            ("misdeal", "Misdeal or exposed card"),
                            ("result", "The result that was called"),
                            ("change", "Wrong change"),
                            ("pace", "Game too slow or too fast"),
                            ("dealer", "Wants another dealer"),
                            ("insult", "Felt insulted"),
                            ("other", "Something else"),
                        ],
                        max_length=20,
                        verbose_name="about",
                    ),
                ),
                (
                    "level",
                    models.CharField(
                        choices=[
                            ("inspector", "Inspector"),
                            ("pit_boss", "Pit boss"),
                            ("manager", "Manager"),
                            ("regulator", "Regulator"),
                        ],
                        max_length=10,
                        verbose_name="first with",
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
                    "player",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="house.player",
                    ),
                ),
            ],
            options={
                "db_table": "dispute",
            },
        ),
        migrations.CreateModel(
            name="DisputeDecision",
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
                    "outcome",
                    models.CharField(
                        choices=[
                            ("upheld", "Upheld"),
                            ("partly", "Partly upheld"),
                            ("rejected", "Not upheld"),
                            ("goodwill", "Goodwill"),
                        ],
                        max_length=10,
                    ),
                ),
                (
                    "level",
                    models.CharField(
                        choices=[
                            ("inspector", "Inspector"),
                            ("pit_boss", "Pit boss"),
                            ("manager", "Manager"),
                            ("regulator", "Regulator"),
                        ],
                        max_length=10,
                        verbose_name="decided by",
                    ),
                ),
                ("paid_to", models.CharField(blank=True, max_length=160)),
                (
                    "paid_at",
                    models.CharField(
                        blank=True,
                        choices=[("table", "At the table"), ("cash_desk", "At the cash desk")],
                        max_length=10,
                        verbose_name="paid",
                    ),
                ),
                (
                    "held_to",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("player", "To the player"),
                            ("other", "To the other player"),
                            ("shared", "Shared"),
                            ("house", "To the house"),
                        ],
                        max_length=10,
                        verbose_name="held bet",
                    ),
                ),
                ("by_the_rules", models.BooleanField(null=True, verbose_name="follows the rules' answer")),
                (
                    "dispute",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="records.record"
                    ),
                ),
                (
                    "payout_check",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="records.record",
                    ),
                ),
            ],
            options={
                "db_table": "dispute_decision",
            },
        ),
        migrations.CreateModel(
            name="DisputeEscalation",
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
                    "step",
                    models.CharField(
                        choices=[
                            ("pit_boss", "Passed to the pit boss"),
                            ("manager", "Passed to a manager"),
                            ("regulator", "Sent to the regulator"),
                            ("asked", "The player asks for the regulator"),
                            ("withdrawn", "The player no longer asks for the regulator"),
                        ],
                        max_length=10,
                    ),
                ),
                (
                    "reference",
                    models.CharField(blank=True, max_length=200, verbose_name="regulator's reference"),
                ),
                (
                    "dispute",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="records.record"
                    ),
                ),
            ],
            options={
                "db_table": "dispute_escalation",
            },
        ),
        migrations.CreateModel(
            name="DisputeNote",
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
                    "player_name",
                    models.CharField(blank=True, max_length=160, verbose_name="player's name at the time"),
                ),
                (
                    "dealer_name",
                    models.CharField(blank=True, max_length=110, verbose_name="dealer's name at the time"),
                ),
                ("claimed", casino.house.kinds.MoneyField(null=True)),
                (
                    "held",
                    casino.house.kinds.MoneyField(
                        null=True, verbose_name="bet held at the back of the table"
                    ),
                ),
                ("video", models.CharField(blank=True, max_length=200, verbose_name="video reference")),
                (
                    "player_account",
                    models.CharField(blank=True, max_length=20000, verbose_name="player's account"),
                ),
                (
                    "other_account",
                    models.CharField(blank=True, max_length=20000, verbose_name="other player's account"),
                ),
                (
                    "staff_account",
                    models.CharField(blank=True, max_length=20000, verbose_name="dealer's account"),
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
                    "dispute",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="records.record"
                    ),
                ),
                (
                    "payout_check",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="records.record",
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
            ],
            options={
                "db_table": "dispute_note",
            },
        ),
        migrations.CreateModel(
            name="DisputeTimes",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("inspector_minutes", models.PositiveIntegerField(default=15)),
                ("pit_boss_minutes", models.PositiveIntegerField(default=60)),
                ("manager_hours", models.PositiveIntegerField(default=24)),
                ("regulator_days", models.PositiveIntegerField(default=30)),
                ("write_up_hours", models.PositiveIntegerField(default=8)),
            ],
            options={
                "db_table": "dispute_times",
                "constraints": [
                    models.CheckConstraint(condition=models.Q(("id", 1)), name="one_set_of_dispute_times")
                ],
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
            name="Filing",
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
                ("cash_day", models.DateField(db_index=True, verbose_name="player's day")),
                ("cash_in", casino.house.kinds.MoneyField(verbose_name="cash in, as reported")),
                ("cash_out", casino.house.kinds.MoneyField(verbose_name="cash out, as reported")),
                ("reference", models.CharField(max_length=80)),
                (
                    "player",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="house.player"
                    ),
                ),
            ],
            options={
                "db_table": "cash_filing",
            },
        ),
        migrations.CreateModel(
            name="Flag",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("cash_day", models.DateField()),
                ("is_up", models.BooleanField()),
                ("is_due", models.BooleanField(db_index=True)),
                (
                    "currency",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="house.currency"
                    ),
                ),
                (
                    "player",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="house.player"
                    ),
                ),
            ],
            options={
                "db_table": "cash_flag",
            },
        ),
        migrations.CreateModel(
            name="Identity",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("full_name", models.CharField(max_length=120)),
                ("born", models.DateField(null=True, verbose_name="date of birth")),
                ("address", models.CharField(blank=True, max_length=300)),
                ("document", models.CharField(max_length=80)),
                ("document_number", models.CharField(max_length=40)),
                ("tax_number", models.CharField(blank=True, max_length=40)),
                ("occupation", models.CharField(blank=True, max_length=80)),
                ("taken_at", models.DateTimeField()),
                ("taken_by", models.CharField(max_length=110)),
                (
                    "player",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="house.player"
                    ),
                ),
            ],
            options={
                "db_table": "player_identity",
            },
        ),
        migrations.CreateModel(
            name="Incident",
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
                            ("irregularity", "Irregularity"),
                            ("approach", "Approach to staff"),
                            ("cheating", "Suspected cheating"),
                            ("conduct", "Disorderly conduct"),
                            ("observation", "Observation"),
                            ("no_spin", "No-spin"),
                            ("reshuffle", "Reshuffle on request"),
                            ("dealer_error", "Procedure error"),
                        ],
                        max_length=20,
                    ),
                ),
                (
                    "cause",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("ball_out", "The ball left the wheel"),
                            ("short_spin", "Fewer than three turns"),
                            ("same_way", "Ball and wheel went the same way"),
                            ("wheel_stopped", "The wheel stopped first"),
                            ("ball_stuck", "The ball hung on the rim"),
                            ("object", "Something fell into the wheel"),
                            ("lights", "The lights went out"),
                            ("other", "Another cause"),
                        ],
                        max_length=20,
                        verbose_name="cause of the no-spin",
                    ),
                ),
                (
                    "error",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("no_cut", "Shuffled cards were not cut"),
                            ("no_burn", "No cards burnt from a new shoe"),
                            ("empty_box", "Dealt to a box with no bet"),
                            ("no_insurance", "Showed an ace and offered no insurance"),
                            ("early_double", "Dealt a double before its stake was down"),
                            ("capped_double", "Let a double be stacked on the first bet"),
                            ("stake_misplaced", "Left a double or split stake out of place"),
                            ("card_not_offset", "Laid a double card in line with the hand"),
                            ("stand_off", "Passed a stand-off without calling it"),
                            ("cards_first", "Cleared the cards, then paid"),
                            ("hand_against_hand", "Paid one of a player’s hands from the other"),
                            ("chips_with_cards", "Took chips and cards in one hand"),
                            ("change_in_box", "Put change down in a betting box"),
                            ("not_heeled", "Left a bet of mixed values unheeled"),
                            ("colour_unmarked", "Passed out a colour before marking it"),
                            ("late_call", "Called “no more bets” late, or not at all"),
                            ("wrong_number", "Cleared the wrong number"),
                            ("paying_order", "Paid the bets out of order"),
                            ("payout_hidden", "Hid a payout from the inspector’s view"),
                            ("change_uncalled", "Gave change without the inspector’s word"),
                            ("maximum", "Did not check a large bet against the maximum"),
                            ("looked_away", "Let attention wander from the game"),
                            ("turned_away", "Turned from a game in play"),
                            ("no_pit_boss", "Did not call the pit boss to trouble"),
                            ("other", "Another error"),
                        ],
                        max_length=20,
                        verbose_name="procedure error",
                    ),
                ),
                ("person", models.CharField(blank=True, max_length=240, verbose_name="person described")),
                ("video", models.CharField(blank=True, max_length=100, verbose_name="video reference")),
                ("account", models.CharField(blank=True, max_length=10000, verbose_name="what happened")),
                (
                    "pit",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="tables.pit",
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
                "db_table": "incident",
            },
        ),
        migrations.CreateModel(
            name="InspectorLimit",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("amount", casino.house.kinds.MoneyField(null=True)),
                (
                    "currency",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="house.currency"
                    ),
                ),
            ],
            options={
                "db_table": "dispute_limit",
            },
        ),
        migrations.CreateModel(
            name="Marking",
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
                    "colour",
                    models.CharField(
                        choices=[
                            ("red", "Red"),
                            ("blue", "Blue"),
                            ("green", "Green"),
                            ("yellow", "Yellow"),
                            ("orange", "Orange"),
                            ("purple", "Purple"),
                            ("pink", "Pink"),
                            ("brown", "Brown"),
                            ("grey", "Grey"),
                            ("white", "White"),
                            ("black", "Black"),
                            ("turquoise", "Turquoise"),
                            ("lime", "Lime"),
                            ("maroon", "Maroon"),
                        ],
                        max_length=12,
                    ),
                ),
                ("value", casino.house.kinds.MoneyField(verbose_name="marked at")),
                ("pieces", models.IntegerField(null=True, verbose_name="pieces passed out")),
                ("change", casino.house.kinds.MoneyField(null=True, verbose_name="passed out in cash chips")),
                ("was", casino.house.kinds.MoneyField(null=True, verbose_name="was marked at")),
                ("handed_in", models.IntegerField(null=True, verbose_name="pieces handed in")),
                ("short", models.IntegerField(null=True, verbose_name="pieces short")),
                ("second_marker", models.BooleanField()),
                ("proved", models.BooleanField(verbose_name="a stack was proved")),
                ("dealer", models.CharField(max_length=110)),
                (
                    "follows",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="records.record",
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
            ],
            options={
                "db_table": "colour_marking",
            },
        ),
        migrations.CreateModel(
            name="Bank",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "colour",
                    models.CharField(
                        choices=[
                            ("red", "Red"),
                            ("blue", "Blue"),
                            ("green", "Green"),
                            ("yellow", "Yellow"),
                            ("orange", "Orange"),
                            ("purple", "Purple"),
                            ("pink", "Pink"),
                            ("brown", "Brown"),
                            ("grey", "Grey"),
                            ("white", "White"),
                            ("black", "Black"),
                            ("turquoise", "Turquoise"),
                            ("lime", "Lime"),
                            ("maroon", "Maroon"),
                        ],
                        max_length=12,
                    ),
                ),
                ("missing", models.IntegerField(default=0)),
                ("in_play", models.BooleanField(default=False)),
                ("counted", models.BigIntegerField(default=0)),
                (
                    "table",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="tables.table",
                    ),
                ),
                (
                    "marking",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="tables.marking",
                    ),
                ),
            ],
            options={
                "db_table": "colour_bank",
            },
        ),
        migrations.CreateModel(
            name="Merge",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("stands", models.BooleanField(default=True)),
                (
                    "into",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="house.player"
                    ),
                ),
                (
                    "player",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="house.player"
                    ),
                ),
            ],
            options={
                "db_table": "player_merge",
            },
        ),
        migrations.CreateModel(
            name="Message",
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
                    "to_role",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("casino_manager", "Casino manager"),
                            ("duty_manager", "Duty manager"),
                            ("pit_boss", "Pit boss"),
                            ("inspector", "Inspector"),
                            ("dealer", "Dealer"),
                            ("chipper", "Chipper"),
                            ("cashier", "Cashier"),
                            ("surveillance", "Surveillance"),
                            ("count_team", "Count team"),
                            ("auditor", "Auditor"),
                        ],
                        max_length=20,
                        verbose_name="alert to",
                    ),
                ),
                ("text", models.CharField(max_length=2000, verbose_name="message")),
                (
                    "pit",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="tables.pit"
                    ),
                ),
                (
                    "to_staff",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="house.staff",
                        verbose_name="alert to, by name",
                    ),
                ),
            ],
            options={
                "db_table": "pit_message",
            },
        ),
        migrations.CreateModel(
            name="MessageDone",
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
                ("note", models.CharField(blank=True, max_length=2000, verbose_name="what was done")),
                (
                    "message",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="records.record"
                    ),
                ),
            ],
            options={
                "db_table": "pit_message_done",
            },
        ),
        migrations.CreateModel(
            name="Override",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("entry", models.BigIntegerField(editable=False)),
                ("at", models.DateTimeField()),
                ("by_name", models.CharField(max_length=110)),
                ("staff_name", models.CharField(max_length=110)),
                ("post", models.TextField()),
                ("since", models.DateTimeField()),
                ("until", models.DateTimeField()),
                ("rules", models.CharField(max_length=100)),
                ("warning", models.TextField()),
                ("reason", models.CharField(max_length=2000)),
                (
                    "by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="house.staff"
                    ),
                ),
                (
                    "sheet",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="overrides",
                        to="tables.breaklist",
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
                "db_table": "break_override",
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="PlayerChange",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("entry", models.BigIntegerField(editable=False)),
                ("at", models.DateTimeField()),
                ("by_name", models.CharField(max_length=110)),
                ("text", models.TextField()),
                ("was_called", models.CharField(max_length=200)),
                (
                    "player",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="house.player"
                    ),
                ),
                (
                    "was_merged_into",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="house.player",
                    ),
                ),
            ],
            options={
                "db_table": "player_change",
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
            name="Rating",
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
                ("minutes", models.PositiveIntegerField(verbose_name="minutes played")),
                ("chips_in", casino.house.kinds.MoneyField(verbose_name="chips brought")),
                ("average_bet", casino.house.kinds.MoneyField(null=True)),
                ("rounds", models.PositiveIntegerField(null=True)),
                ("pace", models.PositiveIntegerField(null=True, verbose_name="rounds an hour, assumed")),
                ("edge", models.CharField(blank=True, max_length=12, verbose_name="house edge, %")),
                ("theoretical_win", casino.house.kinds.MoneyField(null=True)),
                ("remark", models.TextField(blank=True, verbose_name="no theoretical win")),
                (
                    "player",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="house.player"
                    ),
                ),
            ],
            options={
                "db_table": "rating",
            },
        ),
        migrations.CreateModel(
            name="Redemption",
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
                    "way",
                    models.CharField(
                        choices=[
                            ("table", "Paid at the table"),
                            ("desk", "Paid at the cash desk"),
                            ("found", "Found, and nothing paid"),
                        ],
                        max_length=10,
                        verbose_name="how",
                    ),
                ),
                ("pieces", models.IntegerField(verbose_name="pieces returned")),
                ("value", casino.house.kinds.MoneyField(verbose_name="owed for each")),
                ("put_back", models.IntegerField(verbose_name="put back on the table")),
                (
                    "debt",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="tables.debt",
                        verbose_name="returns",
                    ),
                ),
            ],
            options={
                "db_table": "colour_redemption",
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
            name="Seat",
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
                            ("playing", "At the table"),
                            ("left", "Left, not rated"),
                            ("rated", "Rated"),
                            ("empty", "Never there"),
                        ],
                        db_index=True,
                        max_length=10,
                    ),
                ),
                ("since", models.DateTimeField()),
                ("until", models.DateTimeField()),
                ("chips_in", casino.house.kinds.MoneyField(null=True)),
                (
                    "player",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="house.player"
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
                "db_table": "seat",
            },
        ),
        migrations.CreateModel(
            name="RatedSeat",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("entry", models.BigIntegerField(editable=False)),
                (
                    "record",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="records.record"
                    ),
                ),
                (
                    "seat",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="tables.seat"
                    ),
                ),
            ],
            options={
                "db_table": "rated_seat",
            },
        ),
        migrations.AddField(
            model_name="click",
            name="seat",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="tables.seat",
                verbose_name="at the table",
            ),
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
            name="Step",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("version", models.PositiveIntegerField()),
                ("text", models.TextField()),
                ("cells", models.JSONField(default=list)),
                ("spent", models.BooleanField(default=False)),
                (
                    "by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="house.staff"
                    ),
                ),
                (
                    "sheet",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="tables.breaklist",
                    ),
                ),
            ],
            options={
                "db_table": "break_step",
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
            name="TablePlan",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("opens", models.PositiveSmallIntegerField(null=True)),
                ("closes", models.PositiveSmallIntegerField(null=True)),
                ("watch", models.TextField()),
                ("chipper", models.BooleanField(default=False)),
                (
                    "action",
                    models.PositiveSmallIntegerField(
                        choices=[(0, "Quiet"), (1, "Usual"), (2, "Big")], default=1
                    ),
                ),
                ("set_at", models.DateTimeField()),
                ("version", models.PositiveIntegerField(default=0)),
                (
                    "sheet",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="tables.breaklist"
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
                "db_table": "break_table",
            },
        ),
        migrations.CreateModel(
            name="Thresholds",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("entry", models.BigIntegerField(editable=False)),
                ("since", models.DateField()),
                ("log_from", casino.house.kinds.MoneyField()),
                ("flag_above", casino.house.kinds.MoneyField(null=True)),
                ("large_from", casino.house.kinds.MoneyField(null=True)),
                ("days_to_file", models.PositiveSmallIntegerField(null=True)),
                (
                    "currency",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="house.currency"
                    ),
                ),
            ],
            options={
                "db_table": "cash_thresholds",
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
            name="CashIn",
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
                    "colour",
                    models.CharField(
                        choices=[
                            ("red", "Red"),
                            ("blue", "Blue"),
                            ("green", "Green"),
                            ("yellow", "Yellow"),
                            ("orange", "Orange"),
                            ("purple", "Purple"),
                            ("pink", "Pink"),
                            ("brown", "Brown"),
                            ("grey", "Grey"),
                            ("white", "White"),
                            ("black", "Black"),
                            ("turquoise", "Turquoise"),
                            ("lime", "Lime"),
                            ("maroon", "Maroon"),
                        ],
                        max_length=12,
                    ),
                ),
                ("value", casino.house.kinds.MoneyField(verbose_name="marked at")),
                ("pieces", models.IntegerField(verbose_name="pieces handed in")),
                ("short", models.IntegerField(verbose_name="pieces short")),
                ("owed", casino.house.kinds.MoneyField(verbose_name="left owing")),
                ("proved", models.BooleanField(verbose_name="a stack was proved")),
                ("dealer", models.CharField(max_length=110)),
                (
                    "marking",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="records.record",
                        verbose_name="marked by",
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
            ],
            options={
                "db_table": "colour_cash_in",
                "constraints": [
                    models.CheckConstraint(
                        condition=models.Q(("pieces__gte", 0), ("short__gte", 0)), name="cash_in_is_real"
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Cell",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("slot", models.PositiveSmallIntegerField()),
                ("post", models.TextField()),
                ("locked", models.BooleanField(default=False)),
                ("excused", models.CharField(blank=True, max_length=100)),
                ("reason", models.CharField(blank=True, max_length=2000)),
                ("version", models.PositiveIntegerField()),
                (
                    "sheet",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="tables.breaklist",
                    ),
                ),
                (
                    "staff",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="house.staff",
                    ),
                ),
            ],
            options={
                "db_table": "break_cell",
                "constraints": [
                    models.UniqueConstraint(fields=("sheet", "staff", "slot"), name="one_post_at_a_time")
                ],
            },
        ),
        migrations.CreateModel(
            name="ColourCount",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("entry", models.BigIntegerField(editable=False)),
                (
                    "colour",
                    models.CharField(
                        choices=[
                            ("red", "Red"),
                            ("blue", "Blue"),
                            ("green", "Green"),
                            ("yellow", "Yellow"),
                            ("orange", "Orange"),
                            ("purple", "Purple"),
                            ("pink", "Pink"),
                            ("brown", "Brown"),
                            ("grey", "Grey"),
                            ("white", "White"),
                            ("black", "Black"),
                            ("turquoise", "Turquoise"),
                            ("lime", "Lime"),
                            ("maroon", "Maroon"),
                        ],
                        max_length=12,
                    ),
                ),
                ("par", models.IntegerField()),
                ("pieces", models.IntegerField(verbose_name="counted")),
                (
                    "record",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="records.record"
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "colours",
                "db_table": "colour_count",
                "constraints": [
                    models.UniqueConstraint(fields=("record", "colour"), name="one_line_a_colour")
                ],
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
        migrations.AddIndex(
            model_name="debt",
            index=models.Index(
                condition=models.Q(("outstanding__gt", 0)), fields=["table"], name="colours_owed"
            ),
        ),
        migrations.AddConstraint(
            model_name="debt",
            constraint=models.CheckConstraint(
                condition=models.Q(("outstanding__gte", 0), ("outstanding__lte", models.F("pieces"))),
                name="debt_is_real",
            ),
        ),
        migrations.AddConstraint(
            model_name="duty",
            constraint=models.UniqueConstraint(
                condition=models.Q(("status", "present")), fields=("staff",), name="on_duty_once"
            ),
        ),
        migrations.AddConstraint(
            model_name="flag",
            constraint=models.UniqueConstraint(fields=("player", "cash_day", "currency"), name="one_flag"),
        ),
        migrations.AddConstraint(
            model_name="marking",
            constraint=models.CheckConstraint(
                condition=models.Q(("value__gt", 0)), name="marker_has_a_value"
            ),
        ),
        migrations.AddConstraint(
            model_name="bank",
            constraint=models.UniqueConstraint(fields=("table", "colour"), name="one_bank"),
        ),
        migrations.AddConstraint(
            model_name="bank",
            constraint=models.CheckConstraint(
                condition=models.Q(("in_play", False), ("marking__isnull", False), _connector="OR"),
                name="colour_in_play_is_marked",
            ),
        ),
        migrations.AddConstraint(
            model_name="merge",
            constraint=models.UniqueConstraint(
                condition=models.Q(("stands", True)), fields=("player",), name="one_merge"
            ),
        ),
        migrations.AddIndex(
            model_name="playerchange",
            index=models.Index(fields=["entry"], name="player_change_entry"),
        ),
        migrations.AddConstraint(
            model_name="redemption",
            constraint=models.CheckConstraint(
                condition=models.Q(("pieces__gt", 0)), name="something_returns"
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
        migrations.AddConstraint(
            model_name="step",
            constraint=models.UniqueConstraint(fields=("sheet", "version"), name="one_step"),
        ),
        migrations.AddConstraint(
            model_name="tableplan",
            constraint=models.UniqueConstraint(fields=("sheet", "table"), name="one_table_plan"),
        ),
    ]
