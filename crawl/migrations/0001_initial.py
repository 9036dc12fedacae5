import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Crawl",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="HostTurn",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("host", models.CharField(max_length=300, unique=True)),
                ("free_at", models.DateTimeField(db_index=True)),
            ],
        ),
        migrations.CreateModel(
            name="RobotsFile",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("origin", models.CharField(max_length=300, unique=True)),
                ("text", models.TextField(blank=True)),
                ("failure", models.CharField(blank=True, max_length=30)),
                ("expires", models.DateTimeField(db_index=True)),
            ],
        ),
        migrations.CreateModel(
            name="Source",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=200, unique=True)),
                ("is_sample", models.BooleanField(default=False)),
            ],
        ),
        migrations.CreateModel(
            name="Page",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("url", models.URLField(max_length=2000)),
                ("site", models.CharField(max_length=255)),
                ("title", models.TextField(blank=True)),
                ("text", models.TextField(blank=True)),
                ("lang", models.CharField(blank=True, max_length=35)),
                ("links", models.JSONField(default=list)),
                (
                    "copy_of",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="crawl.page",
                    ),
                ),
                (
                    "crawl",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="pages",
                        to="crawl.crawl",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="RevisionCounter",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("last", models.PositiveBigIntegerField(default=0)),
            ],
            options={
                "constraints": [
                    models.CheckConstraint(
                        condition=models.Q(("id", 1)), name="one_revision_counter"
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Article",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("identity", models.CharField(max_length=32, unique=True)),
                ("external_id", models.CharField(blank=True, db_index=True, max_length=500)),
                ("url", models.URLField(blank=True, max_length=2000)),
                ("title", models.TextField(blank=True)),
                ("body", models.TextField(blank=True)),
                ("published", models.DateTimeField(db_index=True)),
                (
                    "date_precision",
                    models.CharField(
                        choices=[("time", "Time"), ("day", "Day"), ("unknown", "Unknown")],
                        default="time",
                        max_length=7,
                    ),
                ),
                ("lang", models.CharField(blank=True, max_length=35)),
                ("category", models.CharField(blank=True, max_length=200)),
                ("tags", models.JSONField(blank=True, default=list)),
                ("revision", models.PositiveBigIntegerField(unique=True)),
                (
                    "source",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="articles",
                        to="crawl.source",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.CheckConstraint(
                        condition=models.Q(("body", ""), ("title", ""), _negated=True),
                        name="article_has_text",
                    ),
                    models.CheckConstraint(
                        condition=models.Q(("date_precision__in", ["time", "day", "unknown"])),
                        name="article_date_precision",
                    ),
                ],
            },
        ),
    ]
