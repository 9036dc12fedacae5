"""Times each page and API call through `serve`, on a data folder that is already analysed.

python -m benchmarks.pages DATA_FOLDER [--requests N]
"""

import argparse
import json
import os
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date, timedelta
from http.client import HTTPConnection
from itertools import cycle, groupby, islice, pairwise
from pathlib import Path
from urllib.parse import quote

import numpy as np
import psutil

MANAGE = Path(__file__).parents[1] / "manage.py"
STARTUP_SECONDS = 120


def fetch(port: int, path: str) -> bytes:
    connection = HTTPConnection("127.0.0.1", port, timeout=60)
    try:
        connection.request("GET", path)
        response = connection.getresponse()
        if response.status != 200:
            raise ConnectionError(f"{path} answered {response.status}")
        return response.read()
    finally:
        connection.close()


@contextmanager
def serving(folder: Path) -> Iterator[tuple[int, psutil.Process]]:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    server = subprocess.Popen(
        [sys.executable, MANAGE, "serve", "--port", str(port)],
        env=os.environ | {"NEWSBROWSER_DATA_DIR": str(folder)},
        stdout=subprocess.DEVNULL,
    )
    try:
        deadline = time.monotonic() + STARTUP_SECONDS
        while not _is_healthy(port):
            if server.poll() is not None or time.monotonic() > deadline:
                sys.exit("The server did not start.")
            time.sleep(0.5)
        yield port, psutil.Process(server.pid)
    finally:
        server.terminate()
        server.wait()


def _is_healthy(port: int) -> bool:
    try:
        fetch(port, "/healthz")
    except OSError:
        return False
    return True


def requests(port: int) -> dict[str, list[str]]:
    """Addresses of each kind, drawn from the biggest storylines and events in the data."""
    whole = json.loads(fetch(port, "/api/v1/timeline?from=1900-01-01"))
    if not whole["storylines"]:
        sys.exit("This folder has no storylines. Import and analyse first.")
    events = sorted(whole["events"], key=lambda event: -event["articles"])
    days = list(dict.fromkeys(date.fromisoformat(event["started"][:10]) for event in events))
    months = [f"from={day - timedelta(30)}&to={day}" for day in sorted(days, reverse=True)]
    headlines = [event["headline"].split() for event in events]
    words = [quote(max(headline, key=len)) for headline in headlines]
    phrases = [quote(f'"{" ".join(headline[:3])}"') for headline in headlines]
    # Only articles close in time are scored, which is what takes time.
    by_day = groupby(whole["events"], key=lambda event: event["started"][:10])
    successive = [pair for _, own in by_day for pair in pairwise(own)]
    return {
        "Front page": ["/"],
        "Front page, a past day": [f"/?day={day}" for day in days],
        "Event": [event["url"] for event in events],
        "Storyline": [storyline["url"] for storyline in whole["storylines"]],
        "Article": [f"/articles/{event['lead']}/" for event in events],
        "Timeline, a fortnight": [f"/timeline/?to={day}" for day in days],
        "Timeline, a month": [f"/timeline/?{month}" for month in months],
        "Timeline, a keyword": [f"/timeline/?q={word}" for word in words],
        "Timeline details": [f"/timeline/events/{event['id']}/" for event in events],
        "API, a fortnight": [f"/api/v1/timeline?to={day}" for day in days],
        "API, a month": [f"/api/v1/timeline?{month}" for month in months],
        "Search, a word": [f"/search/?q={word}" for word in words],
        "Search, a phrase": [f"/search/?q={phrase}" for phrase in phrases],
        "Search, the commonest words": ["/search/?q=de+OR+a+OR+o"],
        "Reasons": [f"/reasons/{one['lead']}/{other['lead']}/" for one, other in successive],
    }


def milliseconds(port: int, path: str) -> float:
    start = time.perf_counter()
    fetch(port, path)
    return (time.perf_counter() - start) * 1000


def cpu_milliseconds(server: psutil.Process) -> float:
    used = server.cpu_times()
    return float(used.user + used.system) * 1000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--requests", type=int, default=40, help="of each kind")
    arguments = parser.parse_args()
    if not arguments.folder.is_dir():
        parser.error(f"{arguments.folder} is not a folder")
    with serving(arguments.folder) as (port, server):
        print("| Request | First, ms | Median, ms | 95th percentile, ms | Mean CPU, ms |")
        print("| --- | ---: | ---: | ---: | ---: |")
        for name, paths in requests(port).items():
            before = cpu_milliseconds(server)
            times = [milliseconds(port, path) for path in islice(cycle(paths), arguments.requests)]
            median, slow = np.percentile(times, [50, 95])
            cpu = (cpu_milliseconds(server) - before) / len(times)
            figures = " | ".join(f"{value:.0f}" for value in (times[0], median, slow, cpu))
            print(f"| {name} | {figures} |", flush=True)


if __name__ == "__main__":
    main()
