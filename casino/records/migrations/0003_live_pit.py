import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("house", "0002_live_pit"),
        ("records", "0002_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="notice",
            name="addressee",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="house.staff"
            ),
        ),
    ]
