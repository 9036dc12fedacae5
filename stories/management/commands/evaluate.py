from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from dedup.learning.labels import LabelError, read_labels
from stories.analysis.evaluation import evaluate


class Command(BaseCommand):
    help = "Scores the stored result against a CSV file of id,event or id,storyline."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("labels", type=Path, metavar="LABELS.csv")

    def handle(self, *args: Any, labels: Path, **options: Any) -> None:
        try:
            wanted = read_labels(labels)
            result = evaluate(wanted)
        except LabelError as error:
            raise CommandError(error) from error
        if result.missing:
            self.stderr.write(
                f"Labelled ids that are not in the database, and are left out: "
                f"{len(result.missing):,}, such as {result.missing[0]!r}."
            )
        self.stdout.write(f"{wanted.column.capitalize()}s of {result.articles:,} labelled articles")
        self.stdout.write(f"B-cubed   {result.b_cubed}")
        self.stdout.write(f"Pairwise  {result.pairwise}")
