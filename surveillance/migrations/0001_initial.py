import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("records", "0002_initial"),
        ("tables", "0001_initial"),
    ]

    operations = [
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
