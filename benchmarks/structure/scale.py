"""The time and memory of the product's own task, on a made-up web with real texts."""

import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarks.harness.installation import new_installation, output_of
from benchmarks.harness.tables import print_table
from benchmarks.harness.usage import Usage
from benchmarks.structure.subjects import read_pages
from dedup.text import downloads

SITES_A_COMMUNITY = 100
SHARE_WITHIN_COMMUNITY = 0.6


def made_up_web(file: Path, count: int) -> Iterator[tuple[str, str, list[str]]]:
    """Each page's address, text and links. Texts and numbers of links are Wikipedia's.

    Targets are drawn by Zipf's law: within the page's community, or from a web that is twice
    the size of the crawl.
    """
    random, real = np.random.default_rng(0), read_pages(file)
    by_fame = random.permutation(2 * count)
    for site in range(count):
        page = real[site % len(real)]
        draws, first = random.random(len(page["links"])), site - site % SITES_A_COMMUNITY
        targets = np.where(
            random.random(len(draws)) < SHARE_WITHIN_COMMUNITY,
            first + (SITES_A_COMMUNITY**draws).astype(int) - 1,
            by_fame[(len(by_fame) ** draws).astype(int) - 1],
        )
        links = [f"https://site-{target}.test/" for target in np.unique(targets)]
        yield f"https://site-{site}.test/", page["body"], links


def report(file: Path, count: int) -> None:
    downloads.fetch("en")
    with new_installation() as installation:
        installation.manage("migrate")
        fill = f"from benchmarks.structure.filling import fill; fill({str(file)!r}, {count})"
        installation.manage("shell", "-c", fill)
        [(topic,)] = installation.query("SELECT id FROM stories_topic")
        usage, started = Usage(), time.perf_counter()
        task = f"from stories.topics.structure.tasks import update; update({topic})"
        process = installation.start("shell", "-c", task)
        while process.poll() is None:
            usage.sample()
            time.sleep(0.05)
        output_of(process)
        seconds = time.perf_counter() - started
        [stored] = installation.query(
            "SELECT page_count, site_count, (SELECT count(*) FROM stories_sitecluster)"
            " FROM stories_linkstructure WHERE is_complete"
        )
    print_table(
        "The task in a new process, from reading the pages to storing the result",
        ("Pages", "Sites", "Clusters", "Seconds", "CPU seconds", "Peak MB"),
        [(*stored, round(seconds), round(usage.core_seconds), usage.peak_bytes // 10**6)],
    )
