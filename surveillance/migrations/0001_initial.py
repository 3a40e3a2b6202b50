import django.db.models.deletion
from django.db import migrations, models

import casino.house.kinds
from casino.migrating import ManyTables


class Migration(ManyTables):
    initial = True

    dependencies = [
        ("house", "0001_initial"),
        ("records", "0002_initial"),
        ("tables", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="RoundLog",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=100)),
                ("digest", models.CharField(max_length=64, unique=True)),
                ("size", models.IntegerField()),
                ("day", models.DateField(null=True)),
                (
                    "date_order",
                    models.CharField(
                        blank=True,
                        choices=[("day_first", "Day first"), ("month_first", "Month first")],
                        max_length=12,
                    ),
                ),
                ("uploaded_at", models.DateTimeField()),
                (
                    "stage",
                    models.CharField(
                        choices=[
                            ("queued", "Queued"),
                            ("auditing", "Auditing"),
                            ("audited", "Audited"),
                            ("failed", "Failed"),
                        ],
                        db_index=True,
                        default="queued",
                        max_length=10,
                    ),
                ),
                ("run", models.CharField(blank=True, max_length=32)),
                ("alive_at", models.DateTimeField(null=True)),
                ("attempts", models.IntegerField(default=0)),
                ("percent", models.IntegerField(default=0)),
                ("counts", models.JSONField(null=True)),
                ("left_out", models.IntegerField(default=0)),
                ("notes", models.JSONField(default=list)),
                ("failure", models.TextField(blank=True)),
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
                    "uploaded_by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="house.staff"
                    ),
                ),
            ],
            options={
                "db_table": "round_log",
            },
        ),
        migrations.CreateModel(
            name="SealRemoval",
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
                    "condition",
                    models.CharField(
                        choices=[
                            ("intact", "All intact"),
                            ("broken", "A seal is broken"),
                            ("missing", "A seal is missing"),
                        ],
                        max_length=10,
                    ),
                ),
                ("agrees", models.BooleanField(verbose_name="agrees with the register")),
            ],
            options={
                "db_table": "seal_removal",
            },
        ),
        migrations.CreateModel(
            name="Spares",
            fields=[
                (
                    "pit",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="tables.pit",
                    ),
                ),
                ("packs", models.PositiveIntegerField()),
            ],
            options={
                "verbose_name": "spare packs",
                "verbose_name_plural": "spare packs",
                "db_table": "spare_packs",
            },
        ),
        migrations.CreateModel(
            name="CardLine",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("entry", models.BigIntegerField(editable=False)),
                ("card", models.CharField(max_length=20)),
                (
                    "fault",
                    models.CharField(
                        choices=[
                            ("missing", "Missing"),
                            ("extra", "Extra"),
                            ("replaced", "Damaged, replaced from a spare pack"),
                            ("damaged", "Damaged, not replaced"),
                        ],
                        max_length=10,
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
                "verbose_name": "card",
                "db_table": "card_line",
            },
        ),
        migrations.CreateModel(
            name="LogFile",
            fields=[
                (
                    "log",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="file",
                        serialize=False,
                        to="surveillance.roundlog",
                    ),
                ),
                ("content", models.BinaryField()),
            ],
            options={
                "db_table": "round_log_file",
            },
        ),
        migrations.CreateModel(
            name="Movement",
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
                            ("stock", "Taken into the store"),
                            ("issue", "Issued to the pit"),
                            ("return", "Returned to the store"),
                            ("hold", "Held for investigation"),
                            ("release", "Released to the store"),
                            ("cancel", "Cancelled"),
                        ],
                        max_length=10,
                        verbose_name="movement",
                    ),
                ),
                ("spare_packs", models.PositiveIntegerField(null=True)),
                (
                    "pit",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="tables.pit",
                    ),
                ),
            ],
            options={
                "db_table": "card_movement",
            },
        ),
        migrations.CreateModel(
            name="Pouch",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.CharField(max_length=30, unique=True)),
                ("packs", models.PositiveSmallIntegerField()),
                ("seal", models.CharField(blank=True, max_length=30)),
                (
                    "place",
                    models.CharField(
                        choices=[
                            ("store", "In the store"),
                            ("pit", "In a pit"),
                            ("table", "At a table"),
                            ("held", "Held for investigation"),
                            ("cancelled", "Cancelled"),
                        ],
                        db_index=True,
                        max_length=10,
                    ),
                ),
                (
                    "opened_by",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="records.record",
                    ),
                ),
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
                "verbose_name_plural": "pouches",
                "db_table": "pouch",
            },
        ),
        migrations.CreateModel(
            name="Draw",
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
                ("seal", models.CharField(max_length=30)),
                ("out_of", models.PositiveIntegerField(verbose_name="pouches to draw from")),
                (
                    "pouch",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="surveillance.pouch"
                    ),
                ),
            ],
            options={
                "db_table": "pouch_draw",
            },
        ),
        migrations.CreateModel(
            name="CardCheck",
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
                    "occasion",
                    models.CharField(
                        choices=[
                            ("opening", "Opening the pouch"),
                            ("damage", "Card damaged in play"),
                            ("change", "Change of pouch"),
                            ("close", "Close of the table"),
                        ],
                        max_length=10,
                    ),
                ),
                ("packs", models.PositiveSmallIntegerField()),
                ("old_seal", models.CharField(max_length=30, null=True, verbose_name="seal in the book")),
                ("seal_sound", models.BooleanField(null=True, verbose_name="found intact, with that number")),
                ("new_seal", models.CharField(max_length=30, null=True, verbose_name="re-sealed under")),
                (
                    "place",
                    models.CharField(
                        choices=[
                            ("store", "In the store"),
                            ("pit", "In a pit"),
                            ("table", "At a table"),
                            ("held", "Held for investigation"),
                            ("cancelled", "Cancelled"),
                        ],
                        max_length=10,
                        verbose_name="the pouch is then",
                    ),
                ),
                (
                    "pouch",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="surveillance.pouch"
                    ),
                ),
            ],
            options={
                "db_table": "card_check",
            },
        ),
        migrations.CreateModel(
            name="PouchLine",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("entry", models.BigIntegerField(editable=False)),
                ("number", models.CharField(max_length=30, verbose_name="pouch")),
                ("packs", models.PositiveSmallIntegerField()),
                ("seal", models.CharField(max_length=30)),
                (
                    "record",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="records.record"
                    ),
                ),
            ],
            options={
                "verbose_name": "pouch",
                "verbose_name_plural": "pouches",
                "db_table": "pouch_line",
            },
        ),
        migrations.CreateModel(
            name="PouchSeal",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.CharField(max_length=30, unique=True)),
                (
                    "pouch",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="surveillance.pouch",
                    ),
                ),
            ],
            options={
                "db_table": "pouch_seal",
            },
        ),
        migrations.CreateModel(
            name="ReadingLine",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("entry", models.BigIntegerField(editable=False)),
                (
                    "source",
                    models.CharField(
                        choices=[
                            ("register", "In the register"),
                            ("reading", "Read"),
                            ("rereading", "Read again"),
                        ],
                        max_length=10,
                    ),
                ),
                ("number", models.CharField(max_length=30, verbose_name="seal number")),
                (
                    "record",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="records.record"
                    ),
                ),
            ],
            options={
                "verbose_name": "reading",
                "db_table": "seal_reading_line",
            },
        ),
        migrations.CreateModel(
            name="SealClearance",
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
                ("held_for", models.TextField()),
                (
                    "cause",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="records.record",
                        verbose_name="held by",
                    ),
                ),
            ],
            options={
                "db_table": "seal_clearance",
            },
        ),
        migrations.CreateModel(
            name="SealLine",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("entry", models.BigIntegerField(editable=False)),
                ("number", models.CharField(max_length=30, verbose_name="seal number")),
                (
                    "record",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="records.record"
                    ),
                ),
            ],
            options={
                "verbose_name": "seal",
                "db_table": "seal_line",
            },
        ),
        migrations.CreateModel(
            name="Wheel",
            fields=[
                (
                    "table",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        primary_key=True,
                        related_name="wheel",
                        serialize=False,
                        to="tables.table",
                    ),
                ),
                ("sealed", models.BooleanField()),
                ("held_for", models.TextField(blank=True)),
                (
                    "held_by",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="records.record",
                    ),
                ),
                (
                    "misread",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="records.record",
                    ),
                ),
                (
                    "removal",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="records.record",
                    ),
                ),
                (
                    "since",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="records.record",
                    ),
                ),
            ],
            options={
                "db_table": "wheel",
            },
        ),
        migrations.CreateModel(
            name="Seal",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.CharField(db_index=True, max_length=30)),
                ("in_place", models.BooleanField(default=True)),
                (
                    "wheel",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="seals",
                        to="surveillance.wheel",
                    ),
                ),
            ],
            options={
                "db_table": "seal",
            },
        ),
        migrations.CreateModel(
            name="Decision",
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
                    "verdict",
                    models.CharField(
                        choices=[
                            ("overpaid", "Overpaid"),
                            ("underpaid", "Underpaid"),
                            ("irregular", "Irregular"),
                            ("unreadable", "Unreadable"),
                        ],
                        max_length=10,
                    ),
                ),
                ("day", models.DateField(db_index=True, null=True, verbose_name="gaming day")),
                ("played_at", models.DateTimeField(null=True, verbose_name="played")),
                ("dealer_name", models.CharField(blank=True, max_length=200, verbose_name="dealer")),
                ("game", models.CharField(blank=True, max_length=200)),
                ("round", models.CharField(blank=True, max_length=200)),
                ("player", models.CharField(blank=True, max_length=200)),
                ("box", models.CharField(blank=True, max_length=200)),
                ("bet", models.CharField(blank=True, max_length=200)),
                ("stake", models.CharField(blank=True, max_length=200)),
                ("result", models.CharField(blank=True, max_length=200)),
                ("multipliers", models.CharField(blank=True, max_length=200)),
                ("cards", models.CharField(blank=True, max_length=200)),
                ("dealer_cards", models.CharField(blank=True, max_length=200, verbose_name="dealer's cards")),
                ("insurance", models.CharField(blank=True, max_length=200)),
                (
                    "terms",
                    models.CharField(
                        blank=True,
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
                ("recorded", casino.house.kinds.MoneyField(null=True)),
                ("explanation", models.TextField(blank=True)),
                ("slip", models.TextField(blank=True, verbose_name="likely slip")),
                ("line", models.IntegerField()),
                ("cell", models.CharField(blank=True, max_length=20)),
                (
                    "outcome",
                    models.CharField(
                        choices=[("confirmed", "Confirmed"), ("dismissed", "Dismissed")], max_length=10
                    ),
                ),
                ("log_name", models.CharField(max_length=100, verbose_name="log")),
                ("log_digest", models.CharField(max_length=64, verbose_name="SHA-256 of the log")),
                (
                    "dealer",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="house.staff",
                        verbose_name="staff member",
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
                (
                    "table",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="tables.table",
                    ),
                ),
            ],
            options={
                "db_table": "audit_decision",
                "constraints": [
                    models.CheckConstraint(
                        condition=models.Q(
                            ("outcome", "dismissed"),
                            models.Q(
                                ("day__isnull", False),
                                ("table__isnull", False),
                                models.Q(
                                    ("verdict", "irregular"),
                                    models.Q(
                                        ("due__isnull", False),
                                        ("recorded__isnull", False),
                                        models.Q(
                                            models.Q(
                                                ("recorded__gt", models.F("due")), ("verdict", "overpaid")
                                            ),
                                            models.Q(
                                                ("recorded__lt", models.F("due")), ("verdict", "underpaid")
                                            ),
                                            _connector="OR",
                                        ),
                                    ),
                                    _connector="OR",
                                ),
                            ),
                            _connector="OR",
                        ),
                        name="a_confirmed_error_is_whole",
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Finding",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "verdict",
                    models.CharField(
                        choices=[
                            ("overpaid", "Overpaid"),
                            ("underpaid", "Underpaid"),
                            ("irregular", "Irregular"),
                            ("unreadable", "Unreadable"),
                        ],
                        max_length=10,
                    ),
                ),
                ("day", models.DateField(db_index=True, null=True, verbose_name="gaming day")),
                ("played_at", models.DateTimeField(null=True, verbose_name="played")),
                ("dealer_name", models.CharField(blank=True, max_length=200, verbose_name="dealer")),
                ("game", models.CharField(blank=True, max_length=200)),
                ("round", models.CharField(blank=True, max_length=200)),
                ("player", models.CharField(blank=True, max_length=200)),
                ("box", models.CharField(blank=True, max_length=200)),
                ("bet", models.CharField(blank=True, max_length=200)),
                ("stake", models.CharField(blank=True, max_length=200)),
                ("result", models.CharField(blank=True, max_length=200)),
                ("multipliers", models.CharField(blank=True, max_length=200)),
                ("cards", models.CharField(blank=True, max_length=200)),
                ("dealer_cards", models.CharField(blank=True, max_length=200, verbose_name="dealer's cards")),
                ("insurance", models.CharField(blank=True, max_length=200)),
                (
                    "terms",
                    models.CharField(
                        blank=True,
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
                ("recorded", casino.house.kinds.MoneyField(null=True)),
                ("explanation", models.TextField(blank=True)),
                ("slip", models.TextField(blank=True, verbose_name="likely slip")),
                ("line", models.IntegerField()),
                ("cell", models.CharField(blank=True, max_length=20)),
                ("likeness", models.CharField(db_index=True, max_length=64)),
                ("identity", models.CharField(db_index=True, max_length=32)),
                ("caution", models.TextField(blank=True)),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("waiting", "Waiting"),
                            ("confirmed", "Confirmed"),
                            ("dismissed", "Dismissed"),
                            ("repeat", "Waiting in another log"),
                        ],
                        db_index=True,
                        default="waiting",
                        max_length=10,
                    ),
                ),
                (
                    "currency",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="house.currency",
                    ),
                ),
                (
                    "dealer",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="house.staff",
                        verbose_name="staff member",
                    ),
                ),
                (
                    "decision",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="records.record",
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
                    "log",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="findings",
                        to="surveillance.roundlog",
                    ),
                ),
            ],
            options={
                "db_table": "finding",
                "constraints": [
                    models.UniqueConstraint(fields=("log", "line", "likeness"), name="one_finding_a_row"),
                    models.UniqueConstraint(
                        condition=models.Q(("status", "waiting")),
                        fields=("identity",),
                        name="a_bet_waits_once",
                    ),
                ],
            },
        ),
        migrations.AddConstraint(
            model_name="pouch",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(("pit__isnull", False), ("place", "pit"), ("table__isnull", True)),
                    models.Q(("pit__isnull", True), ("place", "table"), ("table__isnull", False)),
                    models.Q(
                        ("pit__isnull", True),
                        ("place__in", ["store", "held", "cancelled"]),
                        ("table__isnull", True),
                    ),
                    _connector="OR",
                ),
                name="a_pouch_is_in_one_place",
            ),
        ),
        migrations.AddConstraint(
            model_name="pouch",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(("opened_by__isnull", False), ("place", "table"), ("seal", "")),
                    models.Q(models.Q(("seal", ""), _negated=True), ("opened_by__isnull", True)),
                    _connector="OR",
                ),
                name="a_pouch_is_open_only_at_a_table",
            ),
        ),
        migrations.AddConstraint(
            model_name="wheel",
            constraint=models.CheckConstraint(
                condition=models.Q(("sealed", True), ("misread__isnull", True), _connector="OR"),
                name="only_seals_are_misread",
            ),
        ),
        migrations.AddConstraint(
            model_name="seal",
            constraint=models.UniqueConstraint(
                condition=models.Q(("in_place", True)),
                fields=("wheel", "number"),
                name="one_seal_of_a_number",
            ),
        ),
    ]
