import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("crawl", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="ArticleTerms",
            fields=[
                (
                    "article",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="terms",
                        serialize=False,
                        to="crawl.article",
                    ),
                ),
                ("revision", models.PositiveBigIntegerField()),
                ("hour", models.FloatField(db_index=True)),
                ("lang", models.CharField(max_length=3)),
                ("version", models.CharField(max_length=100)),
                ("kind", models.CharField(max_length=10)),
                ("tokens", models.BinaryField()),
                ("stems", models.TextField()),
                ("categories", models.BinaryField()),
                ("keywords", models.TextField()),
            ],
        ),
        migrations.CreateModel(
            name="DuplicateGroup",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("headline", models.TextField()),
                ("started", models.DateTimeField(db_index=True)),
                ("ended", models.DateTimeField(db_index=True)),
                ("article_count", models.PositiveIntegerField()),
                (
                    "category",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("politics", "Politics"),
                            ("economy", "Economy"),
                            ("world", "World"),
                            ("society", "Society"),
                            ("local", "Local"),
                            ("health", "Health"),
                            ("education", "Education"),
                            ("science", "Science and technology"),
                            ("culture", "Culture"),
                            ("sport", "Sport"),
                        ],
                        max_length=10,
                    ),
                ),
                ("keywords", models.JSONField(default=dict)),
                ("source_count", models.PositiveIntegerField()),
                ("text_count", models.PositiveIntegerField()),
                ("chapter", models.PositiveSmallIntegerField(default=0)),
                ("is_turning_point", models.BooleanField(default=False)),
                (
                    "lead",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="crawl.article",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="FormerPlace",
            fields=[
                (
                    "article",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="former_place",
                        serialize=False,
                        to="crawl.article",
                    ),
                ),
                ("event", models.BigIntegerField(null=True)),
                ("storyline", models.BigIntegerField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name="PendingDay",
            fields=[
                ("day", models.IntegerField(primary_key=True, serialize=False)),
            ],
        ),
        migrations.CreateModel(
            name="SectionCategory",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("section", models.CharField(max_length=200, unique=True)),
                (
                    "category",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("politics", "Politics"),
                            ("economy", "Economy"),
                            ("world", "World"),
                            ("society", "Society"),
                            ("local", "Local"),
                            ("health", "Health"),
                            ("education", "Education"),
                            ("science", "Science and technology"),
                            ("culture", "Culture"),
                            ("sport", "Sport"),
                        ],
                        max_length=10,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Cursor",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("revision", models.PositiveBigIntegerField(default=0)),
                ("versions", models.JSONField(default=dict)),
            ],
            options={
                "constraints": [
                    models.CheckConstraint(condition=models.Q(("id", 1)), name="one_cursor")
                ],
            },
        ),
        migrations.CreateModel(
            name="Cue",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("cue", models.BigIntegerField(db_index=True)),
                (
                    "event",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="stories.duplicategroup",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="EventRedirect",
            fields=[
                ("id", models.BigIntegerField(primary_key=True, serialize=False)),
                (
                    "target",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="stories.duplicategroup",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Storyline",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("headline", models.TextField()),
                ("started", models.DateTimeField(db_index=True)),
                ("ended", models.DateTimeField(db_index=True)),
                ("article_count", models.PositiveIntegerField()),
                (
                    "category",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("politics", "Politics"),
                            ("economy", "Economy"),
                            ("world", "World"),
                            ("society", "Society"),
                            ("local", "Local"),
                            ("health", "Health"),
                            ("education", "Education"),
                            ("science", "Science and technology"),
                            ("culture", "Culture"),
                            ("sport", "Sport"),
                        ],
                        max_length=10,
                    ),
                ),
                ("keywords", models.JSONField(default=dict)),
                ("event_count", models.PositiveIntegerField()),
                ("name", models.TextField(blank=True)),
                ("chapters", models.JSONField(default=list)),
                ("summary", models.JSONField(default=list)),
                ("stale", models.BooleanField(default=False)),
            ],
            options={
                "abstract": False,
                "indexes": [
                    models.Index(
                        condition=models.Q(("stale", True)), fields=["id"], name="stale_storylines"
                    )
                ],
                "constraints": [
                    models.CheckConstraint(
                        condition=models.Q(("started__lte", models.F("ended"))),
                        name="storyline_runs_forward",
                    ),
                    models.CheckConstraint(
                        condition=models.Q(("article_count__gte", 1)), name="storyline_has_articles"
                    ),
                ],
            },
        ),
        migrations.AddField(
            model_name="duplicategroup",
            name="storyline",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="events",
                to="stories.storyline",
            ),
        ),
        migrations.CreateModel(
            name="StorylineRedirect",
            fields=[
                ("id", models.BigIntegerField(primary_key=True, serialize=False)),
                (
                    "target",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="stories.storyline",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Topic",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=100, unique=True)),
                (
                    "crawl",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="crawl.crawl",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="EventTerms",
            fields=[
                (
                    "event",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="gist",
                        serialize=False,
                        to="stories.duplicategroup",
                    ),
                ),
                ("key", models.CharField(max_length=32)),
                ("hour", models.FloatField(db_index=True)),
                ("articles", models.PositiveIntegerField()),
                ("kind", models.CharField(max_length=10)),
                ("terms", models.BinaryField()),
                ("categories", models.BinaryField()),
                ("threaded", models.BooleanField(default=False)),
                ("linked", models.BooleanField(default=False)),
                ("keywords", models.TextField()),
            ],
            options={
                "indexes": [
                    models.Index(
                        condition=models.Q(("threaded", False)), fields=["event"], name="unthreaded"
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="ChainLink",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("score", models.FloatField()),
                ("shared_terms", models.JSONField(default=list)),
                (
                    "earlier",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="links_out",
                        to="stories.duplicategroup",
                    ),
                ),
                (
                    "later",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="links_in",
                        to="stories.duplicategroup",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("earlier", "later"), name="one_link_a_pair"),
                    models.CheckConstraint(
                        condition=models.Q(("earlier", models.F("later")), _negated=True),
                        name="no_link_to_itself",
                    ),
                    models.CheckConstraint(
                        condition=models.Q(("score__range", (0, 1))), name="link_score_range"
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="Membership",
            fields=[
                (
                    "article",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        serialize=False,
                        to="crawl.article",
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("report", "Report"),
                            ("opinion", "Opinion"),
                            ("roundup", "Round-up"),
                            ("bulletin", "Bulletin"),
                            ("live", "Live blog"),
                        ],
                        default="report",
                        max_length=10,
                    ),
                ),
                ("settled", models.BooleanField(default=True)),
                (
                    "copy_of",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="crawl.article",
                    ),
                ),
                (
                    "group",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="memberships",
                        to="stories.duplicategroup",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.CheckConstraint(
                        condition=models.Q(("copy_of", models.F("article")), _negated=True),
                        name="no_copy_of_itself",
                    )
                ],
            },
        ),
        migrations.AddIndex(
            model_name="duplicategroup",
            index=models.Index(
                fields=["started", "storyline", "article_count", "category"], name="event_sizes"
            ),
        ),
        migrations.AddConstraint(
            model_name="duplicategroup",
            constraint=models.CheckConstraint(
                condition=models.Q(("started__lte", models.F("ended"))),
                name="duplicategroup_runs_forward",
            ),
        ),
        migrations.AddConstraint(
            model_name="duplicategroup",
            constraint=models.CheckConstraint(
                condition=models.Q(("article_count__gte", 1)), name="duplicategroup_has_articles"
            ),
        ),
    ]
