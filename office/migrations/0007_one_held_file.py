from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [
        ("office", "0006_second_copy"),
    ]

    operations = [
        migrations.DeleteModel(
            name="ResultsFile",
        ),
    ]
