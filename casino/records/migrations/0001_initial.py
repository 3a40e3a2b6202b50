import django.db.models.deletion
from django.db import migrations, models

import casino.house.kinds
from casino.migrating import ManyTables


class Migration(ManyTables):
    initial = True

    dependencies = [
        ("house", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Notice",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("entry", models.BigIntegerField(editable=False)),
                ("kind", models.CharField(max_length=30)),
                ("subject", models.CharField(max_length=60, null=True, unique=True)),
                ("text", models.TextField()),
                ("is_exception", models.BooleanField()),
                ("addressee_codes", models.CharField(max_length=200)),
                ("at", models.DateTimeField()),
                (
                    "day",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="house.day",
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
                "db_table": "notice",
            },
        ),
        migrations.CreateModel(
            name="Revision",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("entry", models.BigIntegerField(editable=False)),
                ("number", models.PositiveIntegerField()),
                (
                    "day",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="revisions", to="house.day"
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
                "db_table": "revision",
            },
        ),
        migrations.CreateModel(
            name="Book",
            fields=[
                ("form", models.CharField(max_length=30, primary_key=True, serialize=False)),
                ("last_serial", models.BigIntegerField()),
            ],
            options={
                "db_table": "book",
            },
        ),
        migrations.CreateModel(
            name="Record",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("entry", models.BigIntegerField(editable=False)),
                ("form", models.CharField(max_length=30)),
                ("serial", models.BigIntegerField()),
                ("label", models.CharField(max_length=80)),
                ("audience", models.CharField(max_length=30)),
                ("happened_at", models.DateTimeField()),
                ("recorded_at", models.DateTimeField()),
                ("author_name", models.CharField(max_length=110)),
                ("key", models.CharField(max_length=100, null=True)),
                ("paper_number", models.CharField(blank=True, max_length=30)),
                ("is_correction", models.BooleanField(default=False)),
                ("is_late", models.BooleanField(default=False)),
                ("reason", models.CharField(blank=True, max_length=2000)),
                ("place_codes", models.CharField(blank=True, max_length=200)),
                ("summary", models.TextField()),
                ("amount", casino.house.kinds.MoneyField(null=True)),
                ("salt", models.CharField(max_length=32)),
                ("digest", models.CharField(max_length=64)),
                (
                    "author",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="house.staff"
                    ),
                ),
                (
                    "currency",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="house.currency",
                    ),
                ),
            ],
            options={
                "db_table": "record",
            },
        ),
        migrations.CreateModel(
            name="PieceLine",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("entry", models.BigIntegerField(editable=False)),
                ("part", models.CharField(max_length=12)),
                ("value", casino.house.kinds.MoneyField()),
                ("pieces", models.IntegerField()),
            ],
            options={
                "db_table": "piece_line",
            },
        ),
        migrations.CreateModel(
            name="SetupChange",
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
                ("subject", models.CharField(max_length=120)),
                ("text", models.TextField()),
            ],
            options={
                "db_table": "setup_change",
            },
        ),
        migrations.CreateModel(
            name="Signature",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("entry", models.BigIntegerField(editable=False)),
                ("place", models.CharField(max_length=30)),
                (
                    "manner",
                    models.CharField(
                        choices=[
                            ("signed", "Signed"),
                            ("stood_in", "Standing in"),
                            ("nobody", "Nobody available"),
                            ("attested", "Attested in their absence"),
                        ],
                        max_length=10,
                    ),
                ),
                ("staff_number", models.CharField(blank=True, max_length=20)),
                ("staff_name", models.CharField(blank=True, max_length=80)),
                ("vouched_by", models.CharField(blank=True, max_length=240)),
                ("reason", models.CharField(blank=True, max_length=2000)),
                ("digest", models.CharField(max_length=64)),
                ("at", models.DateTimeField()),
            ],
            options={
                "db_table": "signature",
            },
        ),
        migrations.CreateModel(
            name="Acknowledgement",
            fields=[
                ("entry", models.BigIntegerField(editable=False)),
                (
                    "notice",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        primary_key=True,
                        related_name="acknowledgement",
                        serialize=False,
                        to="records.notice",
                    ),
                ),
                ("by_name", models.CharField(max_length=110)),
                ("note", models.CharField(blank=True, max_length=2000)),
                ("at", models.DateTimeField()),
            ],
            options={
                "db_table": "acknowledgement",
            },
        ),
        migrations.CreateModel(
            name="NoticeStanding",
            fields=[
                (
                    "notice",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        primary_key=True,
                        related_name="standing",
                        serialize=False,
                        to="records.notice",
                    ),
                ),
                ("is_open", models.BooleanField(default=True)),
            ],
            options={
                "db_table": "notice_standing",
            },
        ),
        migrations.CreateModel(
            name="Archive",
            fields=[
                ("entry", models.BigIntegerField(editable=False)),
                (
                    "revision",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        primary_key=True,
                        related_name="archive",
                        serialize=False,
                        to="records.revision",
                    ),
                ),
                ("pdf", models.BinaryField()),
                ("at", models.DateTimeField()),
            ],
            options={
                "db_table": "archive",
            },
        ),
        migrations.CreateModel(
            name="Draft",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("subject", models.CharField(max_length=100)),
                ("typed", models.JSONField()),
                (
                    "author",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="house.staff"
                    ),
                ),
            ],
            options={
                "db_table": "draft",
            },
        ),
        migrations.CreateModel(
            name="Head",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("entry", models.BigIntegerField(default=0)),
                (
                    "hash",
                    models.CharField(
                        default="0000000000000000000000000000000000000000000000000000000000000000",
                        max_length=64,
                    ),
                ),
            ],
            options={
                "db_table": "journal_head",
                "constraints": [models.CheckConstraint(condition=models.Q(("id", 1)), name="one_head")],
            },
        ),
        migrations.CreateModel(
            name="JournalEntry",
            fields=[
                ("entry", models.BigIntegerField(primary_key=True, serialize=False)),
                ("at", models.DateTimeField()),
                ("action", models.CharField(max_length=60)),
                ("key", models.CharField(max_length=100, null=True)),
                ("text", models.TextField()),
                ("hash", models.CharField(max_length=64)),
                (
                    "by",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="house.staff",
                    ),
                ),
            ],
            options={
                "db_table": "journal",
            },
        ),
        migrations.CreateModel(
            name="Override",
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
                ("place", models.CharField(max_length=30)),
                ("was", models.CharField(max_length=110, verbose_name="begun by")),
                ("now", models.CharField(max_length=110, verbose_name="finished by")),
            ],
            options={
                "db_table": "staff_override",
            },
        ),
        migrations.CreateModel(
            name="Print",
            fields=[
                (
                    "record",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="records.record",
                    ),
                ),
                ("copies", models.PositiveIntegerField(default=0)),
            ],
            options={
                "db_table": "print",
            },
        ),
        migrations.CreateModel(
            name="Standing",
            fields=[
                (
                    "record",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        primary_key=True,
                        related_name="standing",
                        serialize=False,
                        to="records.record",
                    ),
                ),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("pending", "Waiting for signatures"),
                            ("in_effect", "In effect"),
                            ("void", "Void"),
                        ],
                        db_index=True,
                        max_length=10,
                    ),
                ),
                ("effect_entry", models.BigIntegerField(null=True)),
                ("void_entry", models.BigIntegerField(null=True)),
                ("claim", models.CharField(max_length=60, null=True, unique=True)),
                ("concealed", models.BooleanField(default=False)),
                ("blocked", models.TextField(blank=True)),
                ("named_codes", models.CharField(blank=True, max_length=200)),
            ],
            options={
                "db_table": "standing",
            },
        ),
        migrations.CreateModel(
            name="Void",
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
            ],
            options={
                "db_table": "void",
            },
        ),
        migrations.AddField(
            model_name="revision",
            name="cause",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="records.record"
            ),
        ),
    ]
