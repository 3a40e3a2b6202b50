from django.db import migrations, models

from casino.migrating import QuickMigration


class Migration(QuickMigration):
    dependencies = [("records", "0007_held_file")]

    operations = [
        migrations.AddField(
            model_name="notice", name="about", field=models.CharField(max_length=120, null=True)
        ),
    ]
