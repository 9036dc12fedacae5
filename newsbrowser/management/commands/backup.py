from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from newsbrowser.backups import making, rotation


class Command(BaseCommand):
    help = "Writes the whole installation to one private file, while it runs."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", nargs="?", type=Path, help="such as news.sqlite3.gz")
        parser.add_argument(
            "--nightly", action="store_true", help="to the backup folder, dropping the oldest there"
        )

    def handle(self, *args: Any, file: Path | None, nightly: bool, **options: Any) -> None:
        if bool(file) == nightly:
            raise CommandError("Give either a file or --nightly.")
        if file:
            making.back_up(path := file.expanduser().resolve())
        else:
            path = rotation.nightly()
        self.stdout.write(f"Wrote {path} ({path.stat().st_size / 1e6:,.1f} MB).")
