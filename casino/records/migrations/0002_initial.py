import django.db.models.deletion
from django.db import migrations, models

from casino.migrating import QuickMigration


class Migration(QuickMigration):
    initial = True

    dependencies = [
        ("house", "0001_initial"),
        ("records", "0001_initial"),
        ("tables", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="record",
            name="period",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="tables.period"
            ),
        ),
        migrations.AddField(
            model_name="record",
            name="replaces",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="replacements",
                to="records.record",
            ),
        ),
        migrations.AddField(
            model_name="record",
            name="shift",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="house.shift"
            ),
        ),
        migrations.AddField(
            model_name="record",
            name="table",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="tables.table"
            ),
        ),
        migrations.AddField(
            model_name="notice",
            name="record",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="notices",
                to="records.record",
            ),
        ),
        migrations.AddField(
            model_name="pieceline",
            name="record",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="piece_lines",
                to="records.record",
            ),
        ),
        migrations.AddField(
            model_name="setupchange",
            name="by",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="house.staff"
            ),
        ),
        migrations.AddField(
            model_name="signature",
            name="record",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="signatures",
                to="records.record",
            ),
        ),
        migrations.AddField(
            model_name="signature",
            name="staff",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="house.staff"
            ),
        ),
        migrations.AddField(
            model_name="signature",
            name="voucher",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="house.staff"
            ),
        ),
        migrations.AddField(
            model_name="signature",
            name="witness",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="house.staff"
            ),
        ),
        migrations.AddField(
            model_name="acknowledgement",
            name="by",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="+", to="house.staff"
            ),
        ),
        migrations.AddIndex(
            model_name="noticestanding",
            index=models.Index(condition=models.Q(("is_open", True)), fields=["notice"], name="open_notices"),
        ),
        migrations.AddConstraint(
            model_name="draft",
            constraint=models.UniqueConstraint(fields=("author", "subject"), name="one_draft"),
        ),
        migrations.AddConstraint(
            model_name="journalentry",
            constraint=models.UniqueConstraint(fields=("by", "key"), name="one_use_of_a_key"),
        ),
        migrations.AddField(
            model_name="override",
            name="target",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="records.record",
                verbose_name="form",
            ),
        ),
        migrations.AddField(
            model_name="standing",
            name="awaiting",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="records.record",
            ),
        ),
        migrations.AddField(
            model_name="standing",
            name="partner",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="records.record",
            ),
        ),
        migrations.AddField(
            model_name="standing",
            name="voided_by",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="records.record",
            ),
        ),
        migrations.AddField(
            model_name="void",
            name="target",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="records.record",
                verbose_name="voids",
            ),
        ),
        migrations.AddConstraint(
            model_name="revision",
            constraint=models.UniqueConstraint(fields=("shift", "number"), name="one_shift_revision"),
        ),
        migrations.AddConstraint(
            model_name="revision",
            constraint=models.UniqueConstraint(
                condition=models.Q(("shift", None)), fields=("day", "number"), name="one_day_revision"
            ),
        ),
        migrations.AddConstraint(
            model_name="record",
            constraint=models.UniqueConstraint(fields=("form", "serial"), name="one_serial"),
        ),
        migrations.AddConstraint(
            model_name="record",
            constraint=models.CheckConstraint(
                condition=models.Q(("serial__gte", 1)), name="serials_start_at_one"
            ),
        ),
        migrations.AddConstraint(
            model_name="record",
            constraint=models.CheckConstraint(
                condition=models.Q(("amount__isnull", True), ("currency__isnull", False), _connector="OR"),
                name="amount_has_currency",
            ),
        ),
        migrations.AddConstraint(
            model_name="pieceline",
            constraint=models.UniqueConstraint(fields=("record", "part", "value"), name="one_line_a_value"),
        ),
        migrations.AddConstraint(
            model_name="pieceline",
            constraint=models.CheckConstraint(
                condition=models.Q(("pieces__gte", 0), ("value__gt", 0)), name="pieces_are_real"
            ),
        ),
        migrations.AddConstraint(
            model_name="signature",
            constraint=models.UniqueConstraint(fields=("record", "place"), name="one_signature_a_place"),
        ),
        migrations.AddConstraint(
            model_name="signature",
            constraint=models.UniqueConstraint(fields=("record", "staff"), name="one_place_a_person"),
        ),
    ]
