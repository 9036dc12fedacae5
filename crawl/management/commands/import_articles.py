from argparse import ArgumentParser
from pathlib import Path
from typing import Any, get_args

from django.core.management.base import BaseCommand, CommandError

from crawl.dates import DateOrder
from crawl.imports import import_files


class Command(BaseCommand):
    help = "Stores the articles of JSON Lines files, plain or .gz."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("files", nargs="+", type=Path, metavar="FILE")
        parser.add_argument(
            "--source",
            default="",
            metavar="NAME",
            help="the outlet of rows with neither source nor url (default: the file's name)",
        )
        parser.add_argument(
            "--date-order", choices=get_args(DateOrder), help="how to read a date like 05/07/2025"
        )

    def handle(self, *args: Any, **options: Any) -> None:
        report = import_files(
            options["files"],
            default_source=options["source"],
            date_order=options["date_order"],
            on_problem=lambda problem: self.stderr.write(str(problem)),
        )
        self.stdout.write(f"Articles: {report}.")
        if not report.ok:
            raise CommandError("Not everything was imported: see the reasons above.")
