"""The command line that the benchmarks share."""

from argparse import ArgumentParser, Namespace, RawDescriptionHelpFormatter
from collections.abc import Sequence
from pathlib import Path

from benchmarks.harness.installation import use_default_settings
from benchmarks.harness.sets import DataSet, LabelFile, label_files


class Options(ArgumentParser):
    def __init__(self, description: str | None, *, split: bool = True, keep: bool = False) -> None:
        super().__init__(description=description, formatter_class=RawDescriptionHelpFormatter)
        self.add_argument("data", type=Path, metavar="DATA_FOLDER")
        self.add_argument("names", nargs="*", metavar="SET")
        if split:
            self.add_argument("--split", choices=("train", "test"), default="test")
        if keep:
            self.add_argument(
                "--keep", type=Path, metavar="DIR", help="keep analysed sets here, and reuse them"
            )

    def read(self, default_sets: Sequence[str] = ()) -> Namespace:
        """Adds `sets`: those named, else the default ones, else all."""
        use_default_settings()
        arguments = self.parse_intermixed_args()
        if not arguments.data.is_dir():
            self.error(f"{arguments.data} is not a folder")
        present = sorted(path.name for path in arguments.data.iterdir() if path.is_dir())
        names = arguments.names or default_sets or present
        if missing := [name for name in names if name not in present]:
            self.error(f"{arguments.data} has no set {', '.join(missing)}")
        arguments.sets = [DataSet(arguments.data.resolve() / name) for name in names]
        return arguments

    def label_files(self, arguments: Namespace, *columns: str) -> list[LabelFile]:
        sets, split = arguments.sets, arguments.split
        files = [file for column in columns for file in label_files(sets, column, split)]
        if not files:
            self.error(f"no {split} file has {' or '.join(columns)} labels")
        return files
