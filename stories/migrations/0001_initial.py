import django.contrib.postgres.indexes
import django.contrib.postgres.search
import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("crawl", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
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
            name="BackupAttempt",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("ended", models.DateTimeField(default=django.utils.timezone.now)),
                ("path", models.TextField()),
                ("size", models.PositiveBigIntegerField(default=0)),
                ("problem", models.TextField(blank=True)),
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
                ("overridden", models.JSONField(null=True)),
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
            name="LinkStructure",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("started", models.DateTimeField()),
                ("is_complete", models.BooleanField(default=False)),
                ("page_count", models.PositiveIntegerField()),
                ("site_count", models.PositiveIntegerField()),
                ("clustered_count", models.PositiveIntegerField()),
            ],
        ),
        migrations.CreateModel(
            name="PageWords",
            fields=[
                (
                    "page",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="crawl.page",
                    ),
                ),
                ("fetched", models.DateTimeField()),
                ("language", models.CharField(blank=True, max_length=35)),
                ("title_forms", models.TextField()),
                ("title_stems", models.TextField()),
                ("forms", models.TextField()),
                ("stems", models.TextField()),
            ],
        ),
        migrations.CreateModel(
            name="PendingDay",
            fields=[
                ("day", models.IntegerField(primary_key=True, serialize=False)),
            ],
        ),
        migrations.CreateModel(
            name="ReviewDay",
            fields=[
                ("day", models.IntegerField(primary_key=True, serialize=False)),
                ("asked", models.DateTimeField(null=True)),
                ("searched", models.DateTimeField(null=True)),
                ("state", models.CharField(blank=True, max_length=32)),
            ],
        ),
        migrations.CreateModel(
            name="SearchState",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("version", models.PositiveIntegerField()),
                ("revision", models.PositiveBigIntegerField(default=0)),
                ("languages", models.JSONField(default=list)),
            ],
            options={
                "required_db_vendor": "postgresql",
            },
        ),
        migrations.CreateModel(
            name="SearchWord",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("word", models.TextField(unique=True)),
            ],
            options={
                "required_db_vendor": "postgresql",
            },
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
            name="SetAside",
            fields=[
                (
                    "article",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="set_aside",
                        serialize=False,
                        to="crawl.article",
                    ),
                ),
                ("stage", models.CharField(max_length=30)),
                ("error", models.TextField()),
                ("at", models.DateTimeField(auto_now=True)),
            ],
        ),
        migrations.CreateModel(
            name="SharedJob",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("question", models.BinaryField()),
                ("answer", models.BinaryField(null=True)),
                ("is_taken", models.BooleanField(default=False)),
            ],
        ),
        migrations.CreateModel(
            name="VocabularyEdit",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.CharField(max_length=200)),
                ("is_section", models.BooleanField(default=False)),
                ("reached", models.BigIntegerField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name="WorkerCluster",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("host", models.CharField(max_length=255)),
                ("workers", models.PositiveIntegerField()),
                ("serves_site", models.BooleanField()),
                ("key_fingerprint", models.CharField(max_length=64)),
                ("last_seen", models.DateTimeField(default=django.utils.timezone.now)),
                ("is_stopped", models.BooleanField(default=False)),
            ],
        ),
        migrations.CreateModel(
            name="Correction",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "action",
                    models.CharField(
                        choices=[
                            ("same_event", "Same event"),
                            ("same_storyline", "Same storyline"),
                            ("unrelated", "Unrelated"),
                            ("split_event", "Taken out of an event"),
                            ("move_articles", "Moved to another event"),
                            ("merge_events", "Events merged"),
                            ("split_storyline", "Taken out of a storyline"),
                            ("move_events", "Moved to another storyline"),
                            ("merge_storylines", "Storylines merged"),
                            ("link", "Link made"),
                            ("cut", "Link cut"),
                            ("lead", "Lead article chosen"),
                            ("rename_event", "Event renamed"),
                            ("event_category", "Event's category chosen"),
                            ("rename_storyline", "Storyline renamed"),
                            ("storyline_category", "Storyline's category chosen"),
                        ],
                        db_index=True,
                        max_length=20,
                    ),
                ),
                ("value", models.CharField(blank=True, max_length=300)),
                ("made", models.DateTimeField(auto_now_add=True)),
                ("undone", models.DateTimeField(null=True)),
                ("step", models.PositiveBigIntegerField(unique=True)),
                ("is_waiting", models.BooleanField(default=True)),
                ("before", models.JSONField(default=dict)),
                (
                    "editor",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "undone_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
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
                ("is_rebuilding", models.BooleanField(default=False)),
            ],
            options={
                "constraints": [
                    models.CheckConstraint(condition=models.Q(("id", 1)), name="one_cursor")
                ],
            },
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
                ("cue", models.BigIntegerField()),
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
                ("by_editor", models.BooleanField(db_default=False, default=False)),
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
            name="Flag",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "complaint",
                    models.CharField(
                        choices=[
                            ("wrong_event", "An article is about something else"),
                            ("duplicate", "The same news is also shown separately"),
                            ("wrong_storyline", "An event does not belong in the storyline"),
                            ("wrong_label", "The headline, name or category is wrong"),
                            ("other", "Something else"),
                        ],
                        max_length=20,
                    ),
                ),
                ("note", models.CharField(blank=True, max_length=500)),
                ("sender", models.CharField(db_index=True, max_length=64)),
                ("made", models.DateTimeField(auto_now_add=True, db_index=True)),
                ("closed", models.DateTimeField(db_index=True, null=True)),
                (
                    "article",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="crawl.article",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="LinkedSite",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=255)),
                ("cluster", models.PositiveIntegerField(null=True)),
                ("page_count", models.PositiveIntegerField()),
                ("citations", models.PositiveIntegerField()),
                ("similar", models.JSONField()),
                (
                    "structure",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="sites",
                        to="stories.linkstructure",
                    ),
                ),
            ],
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
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="memberships",
                        to="stories.duplicategroup",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="PageKeywords",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("keywords", models.JSONField()),
                (
                    "page",
                    models.ForeignKey(
                        db_constraint=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="crawl.page",
                    ),
                ),
                (
                    "structure",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="page_keywords",
                        to="stories.linkstructure",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Party",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "side",
                    models.PositiveSmallIntegerField(
                        choices=[(0, "Subject"), (1, "Other"), (2, "Former")]
                    ),
                ),
                (
                    "article",
                    models.ForeignKey(
                        db_constraint=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="crawl.article",
                    ),
                ),
                (
                    "correction",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="parties",
                        to="stories.correction",
                    ),
                ),
                (
                    "overruled_by",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="overruled",
                        to="stories.correction",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Refit",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("is_waiting", models.BooleanField(default=True)),
                ("made", models.DateTimeField(default=django.utils.timezone.now)),
                ("step", models.PositiveBigIntegerField(default=0)),
                ("adjustments", models.JSONField(default=dict)),
                ("fitted", models.PositiveIntegerField(default=0)),
                ("tried", models.PositiveIntegerField(default=0)),
                ("right_before", models.PositiveIntegerField(default=0)),
                ("right_after", models.PositiveIntegerField(default=0)),
                ("is_adopted", models.BooleanField(default=False)),
                ("rolled_back", models.DateTimeField(null=True)),
                (
                    "rolled_back_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Removal",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "manner",
                    models.CharField(
                        choices=[("hide", "Hide"), ("erase", "Erase"), ("delete", "Delete")],
                        max_length=6,
                    ),
                ),
                (
                    "stage",
                    models.CharField(
                        choices=[
                            ("leaving", "Leaving"),
                            ("wiping", "Wiping"),
                            ("done", "Done"),
                            ("returning", "Returning"),
                        ],
                        default="leaving",
                        max_length=9,
                    ),
                ),
                ("article", models.BigIntegerField(null=True, unique=True)),
                ("headline", models.TextField(blank=True)),
                ("outlet", models.CharField(max_length=200)),
                ("reason", models.CharField(blank=True, max_length=300)),
                ("made", models.DateTimeField()),
                (
                    "editor",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "source",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="removal",
                        to="crawl.source",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="RemovedArticle",
            fields=[
                ("id", models.BigIntegerField(primary_key=True, serialize=False)),
                ("content", models.JSONField(null=True)),
                (
                    "removal",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="taken",
                        to="stories.removal",
                    ),
                ),
                (
                    "tombstone",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="crawl.tombstone",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="ReviewItem",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "question",
                    models.CharField(
                        choices=[
                            ("join", "Doubtful join"),
                            ("miss", "Likely miss"),
                            ("link", "Doubtful link"),
                            ("missed_link", "Likely missing link"),
                            ("flag", "Flagged by a reader"),
                        ],
                        max_length=12,
                    ),
                ),
                ("day", models.IntegerField(db_index=True, null=True)),
                ("published", models.DateTimeField(db_index=True)),
                (
                    "complaint",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("wrong_event", "An article is about something else"),
                            ("duplicate", "The same news is also shown separately"),
                            ("wrong_storyline", "An event does not belong in the storyline"),
                            ("wrong_label", "The headline, name or category is wrong"),
                            ("other", "Something else"),
                        ],
                        max_length=20,
                    ),
                ),
                ("doubt", models.FloatField()),
                ("priority", models.FloatField()),
                ("held_until", models.DateTimeField(db_index=True, null=True)),
                (
                    "first",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="crawl.article",
                    ),
                ),
                (
                    "holder",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "second",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="crawl.article",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="ReviewStep",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "question",
                    models.CharField(
                        choices=[
                            ("join", "Doubtful join"),
                            ("miss", "Likely miss"),
                            ("link", "Doubtful link"),
                            ("missed_link", "Likely missing link"),
                            ("flag", "Flagged by a reader"),
                        ],
                        max_length=12,
                    ),
                ),
                (
                    "answer",
                    models.CharField(
                        choices=[
                            ("same_event", "Same event"),
                            ("same_storyline", "Same storyline"),
                            ("unrelated", "Unrelated"),
                            ("cut", "Only cut the link"),
                            ("close", "Close the flag"),
                            ("skip", "Skip"),
                        ],
                        max_length=15,
                    ),
                ),
                ("made", models.DateTimeField(db_index=True, default=django.utils.timezone.now)),
                ("agreed", models.BooleanField(null=True)),
                (
                    "correction",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="stories.correction",
                    ),
                ),
                (
                    "editor",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "item",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="steps",
                        to="stories.reviewitem",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="SearchPassage",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("article", models.BigIntegerField(db_index=True)),
                ("number", models.PositiveIntegerField()),
                ("record", models.BinaryField()),
                ("words", django.contrib.postgres.search.SearchVectorField()),
            ],
            options={
                "required_db_vendor": "postgresql",
                "indexes": [
                    django.contrib.postgres.indexes.GinIndex(
                        fields=["words"], name="passage_words"
                    ),
                    models.Index(
                        condition=models.Q(("number", 0)), fields=["record"], name="passage_records"
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="SiteCluster",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveIntegerField()),
                ("last_inside", models.PositiveIntegerField()),
                ("parent", models.PositiveIntegerField(null=True)),
                ("size", models.PositiveIntegerField()),
                ("name", models.TextField()),
                ("keywords", models.JSONField()),
                ("leading_sites", models.JSONField()),
                ("hubs", models.JSONField()),
                ("targets", models.JSONField()),
                (
                    "structure",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="clusters",
                        to="stories.linkstructure",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="StepCounter",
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
                    models.CheckConstraint(condition=models.Q(("id", 1)), name="one_step_counter")
                ],
            },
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
                ("overridden", models.JSONField(null=True)),
                ("event_count", models.PositiveIntegerField()),
                ("name", models.TextField(blank=True)),
                ("chapters", models.JSONField(default=list)),
                ("summary", models.JSONField(default=list)),
                ("stale", models.BooleanField(default=False)),
                ("slack", models.PositiveIntegerField(default=0)),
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
                db_index=False,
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
            name="Term",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.CharField(max_length=200, unique=True)),
                ("text", models.CharField(max_length=200)),
                (
                    "ruling",
                    models.CharField(
                        choices=[
                            ("alias", "Alias"),
                            ("person", "Person"),
                            ("not_person", "Not Person"),
                            ("stop", "Stop"),
                        ],
                        max_length=10,
                    ),
                ),
                ("name", models.CharField(blank=True, max_length=200)),
                ("name_key", models.CharField(blank=True, db_index=True, max_length=200)),
            ],
            options={
                "constraints": [
                    models.CheckConstraint(
                        condition=models.Q(("ruling", "alias"), ("name", ""), _connector="XOR"),
                        name="only_aliases_have_names",
                    )
                ],
            },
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
        migrations.AddField(
            model_name="linkstructure",
            name="topic",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="structures",
                to="stories.topic",
            ),
        ),
        migrations.CreateModel(
            name="ArticleExample",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("verdict", models.BooleanField()),
                (
                    "article",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="crawl.article",
                    ),
                ),
                (
                    "topic",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="article_examples",
                        to="stories.topic",
                    ),
                ),
            ],
        ),
        migrations.AddIndex(
            model_name="correction",
            index=models.Index(
                condition=models.Q(("is_waiting", True)),
                fields=["step"],
                name="waiting_corrections",
            ),
        ),
        migrations.AddIndex(
            model_name="eventterms",
            index=models.Index(
                condition=models.Q(("threaded", False)), fields=["event"], name="unthreaded"
            ),
        ),
        migrations.AddIndex(
            model_name="cue",
            index=models.Index(fields=["cue", "event"], name="cued_events"),
        ),
        migrations.AddConstraint(
            model_name="chainlink",
            constraint=models.UniqueConstraint(fields=("earlier", "later"), name="one_link_a_pair"),
        ),
        migrations.AddConstraint(
            model_name="chainlink",
            constraint=models.CheckConstraint(
                condition=models.Q(("earlier", models.F("later")), _negated=True),
                name="no_link_to_itself",
            ),
        ),
        migrations.AddConstraint(
            model_name="chainlink",
            constraint=models.CheckConstraint(
                condition=models.Q(("score__range", (0, 1))), name="link_score_range"
            ),
        ),
        migrations.AddConstraint(
            model_name="linkedsite",
            constraint=models.UniqueConstraint(
                models.F("structure"), models.F("name"), name="one_site_a_name"
            ),
        ),
        migrations.AddIndex(
            model_name="membership",
            index=models.Index(fields=["article", "group"], name="event_of_article"),
        ),
        migrations.AddIndex(
            model_name="membership",
            index=models.Index(fields=["group", "article"], name="articles_of_event"),
        ),
        migrations.AddConstraint(
            model_name="membership",
            constraint=models.CheckConstraint(
                condition=models.Q(("copy_of", models.F("article")), _negated=True),
                name="no_copy_of_itself",
            ),
        ),
        migrations.AddIndex(
            model_name="party",
            index=models.Index(
                condition=models.Q(("overruled_by__isnull", False)),
                fields=["overruled_by"],
                name="overruled_parties",
            ),
        ),
        migrations.AddConstraint(
            model_name="party",
            constraint=models.UniqueConstraint(fields=("correction", "article"), name="party_once"),
        ),
        migrations.AddConstraint(
            model_name="refit",
            constraint=models.UniqueConstraint(
                condition=models.Q(("is_waiting", True)),
                fields=("is_waiting",),
                name="one_waiting_refit",
            ),
        ),
        migrations.AddConstraint(
            model_name="removal",
            constraint=models.CheckConstraint(
                condition=models.Q(("manner", "hide"), ("headline", ""), _connector="OR"),
                name="only_hiding_keeps_a_headline",
            ),
        ),
        migrations.AddConstraint(
            model_name="sitecluster",
            constraint=models.UniqueConstraint(
                models.F("structure"), models.F("number"), name="one_cluster_a_number"
            ),
        ),
        migrations.AddIndex(
            model_name="duplicategroup",
            index=models.Index(
                fields=[
                    "started",
                    "storyline",
                    "article_count",
                    "source_count",
                    "category",
                    "ended",
                ],
                name="event_sizes",
            ),
        ),
        migrations.AddIndex(
            model_name="duplicategroup",
            index=models.Index(
                fields=[
                    "storyline",
                    "started",
                    "article_count",
                    "source_count",
                    "category",
                    "ended",
                    "chapter",
                    "is_turning_point",
                ],
                name="storyline_sizes",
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
        migrations.AddConstraint(
            model_name="articleexample",
            constraint=models.UniqueConstraint(
                fields=("topic", "article"), name="one_verdict_an_article"
            ),
        ),
    ]
