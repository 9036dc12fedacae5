"""Crawls `web-wikispeedia` on loopback through `crawl_topic`, beside the baselines.

Each run has a new data folder, 10 examples for, 40 against and 10 start pages. What was fetched
is read from the server's log, and the top ten from the command's output.
"""

import os
import re
import time
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from benchmarks.harness.installation import new_installation
from benchmarks.harness.options import Options
from benchmarks.harness.tables import print_table
from benchmarks.topics import plot, web
from benchmarks.topics.baselines import Baselines
from dedup.text import vectors

SUBJECTS = {
    "tuning": ["IT", "Music", "Religion", "Chemistry", "Physics"],
    "held-out": [
        *("British_History", "African_Geography", "Mammals"),
        *("Health_and_medicine", "Language_and_literature"),
    ],
}
METHODS = ("Newsbrowser", "Paper", "Paper with the examples' links", "Breadth-first")
TOP = 10


class Run(NamedTuple):
    draw: web.Draw
    # By method.
    fetched: list[list[str]]
    top: list[str]
    # From the first request to the last, and of the whole command with its new database.
    crawling_rate: float
    whole_rate: float

    def figures(self, pages: int) -> list[float]:
        targets = self.draw.targets
        shares = [len(targets.intersection(names)) / pages for names in self.fetched]
        top = len(targets.intersection(self.top)) / TOP
        return [min(1, len(targets) / pages), *shares, top, self.crawling_rate, self.whole_rate]


def crawl(site: web.Site, baselines: Baselines, draw: web.Draw, pages: int) -> Run:
    given = {"--like": draw.like, "--unlike": draw.unlike, "--start": draw.starts}
    addresses = [f"{key}={site.address(name)}" for key, names in given.items() for name in names]
    limits = [f"--pages={pages}", f"--pages-per-host={pages}", "--delay=0"]
    site.log.clear()
    with new_installation() as installation:
        started = time.perf_counter()
        output = installation.manage("crawl_topic", "Topic", *addresses, *limits)
        seconds = time.perf_counter() - started
    fetched = [
        [name for name, _ in site.log if name not in draw.like + draw.unlike],
        baselines.paper(draw, pages),
        baselines.paper(draw, pages, examples_links=True),
        baselines.breadth_first(draw, pages),
    ]
    top = [web.name_in(address) for address in re.findall(r"(?m)^ ?\d+\. (\S+)", output)]
    crawling = site.log[-1][1] - site.log[0][1]
    return Run(draw, fetched, top, len(site.log) / crawling, len(site.log) / seconds)


def main() -> None:
    options = Options(__doc__, split=False)
    options.add_argument("--draws", type=int, default=5)
    options.add_argument("--pages", type=int, default=200)
    options.add_argument("--only", choices=SUBJECTS, help="one group of subjects")
    options.add_argument("--plot", type=Path, metavar="PNG", help="needs Chromium on PATH")
    arguments = options.read(["web-wikispeedia"])
    os.environ["NEWSBROWSER_FETCH_ALLOW"] = "127.0.0.1"
    vectors.fetch("en")
    wiki, pages = web.load(arguments.sets[0].folder), arguments.pages
    baselines = Baselines(wiki)

    def means(runs: list[Run]) -> list[float | int]:
        *shares, crawling, whole = map(fmean, zip(*(r.figures(pages) for r in runs), strict=True))
        return [*shares, round(crawling), round(whole)]

    curves = {}
    with web.served(wiki) as site:
        for group in [arguments.only] if arguments.only else SUBJECTS:
            runs = {
                subject: [
                    crawl(site, baselines, web.draw(wiki, subject, number), pages)
                    for number in range(arguments.draws)
                ]
                for subject in SUBJECTS[group]
            }
            every = [run for own in runs.values() for run in own]
            print_table(
                f"Share on topic of {pages} pages, {group} subjects",
                ["Subject", "Ceiling", *METHODS, "Top 10", "Pages/s", "With start-up"],
                [[name, *means(own)] for name, own in (runs | {"Mean": every}).items()],
            )
            curves[f"{group} subjects"] = {
                method: [(run.draw, run.fetched[at]) for run in every]
                for at, method in enumerate(METHODS)
            }
    if arguments.plot:
        plot.save(curves, pages, arguments.plot)


if __name__ == "__main__":
    main()
