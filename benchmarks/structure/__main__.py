"""Scores the clusters and keywords of link structure, and times its task.

python -m benchmarks.structure DATA_FOLDER [--only clusters|keywords|scale] [--pages N]
"""

from benchmarks.harness.options import Options
from benchmarks.structure import blogs, scale, subjects


def main() -> None:
    options = Options(__doc__, split=False)
    options.add_argument("--only", choices=("clusters", "keywords", "scale"))
    options.add_argument("--pages", type=int, default=20_000)
    arguments = options.read(["web-polblogs", "web-wikispeedia"])
    wikipedia = arguments.data.resolve() / "web-wikispeedia" / "pages.jsonl.gz"
    if arguments.only in (None, "clusters"):
        blogs.report(arguments.data / "web-polblogs" / "polblogs.gml")
    if arguments.only in (None, "keywords"):
        subjects.report(wikipedia)
    if arguments.only in (None, "scale"):
        scale.report(wikipedia, arguments.pages)


if __name__ == "__main__":
    main()
