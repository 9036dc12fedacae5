"""Works the review queue over HTTP, with the requests that its page makes."""

import re
import secrets
import sys
import time
from datetime import date
from typing import NamedTuple

import httpx

from benchmarks.harness.installation import Installation

_PATIENCE_SECONDS = 180
_ITEM = """
    SELECT item.question, a.external_id, b.external_id, ea.storyline_id = eb.storyline_id
    FROM stories_reviewitem item
    JOIN crawl_article a ON a.id = item.first_id
    JOIN crawl_article b ON b.id = item.second_id
    JOIN stories_membership ma ON ma.article_id = a.id
    JOIN stories_membership mb ON mb.article_id = b.id
    JOIN stories_duplicategroup ea ON ea.id = ma.group_id
    JOIN stories_duplicategroup eb ON eb.id = mb.group_id
    WHERE item.id = {}
"""


class Item(NamedTuple):
    question: str
    first: str
    second: str
    is_one_storyline: bool

    @property
    def apart(self) -> str:
        """The answer that says "two events" and leaves the storylines as they are."""
        return "same_storyline" if self.is_one_storyline else "unrelated"


class Editor:
    def __init__(self, installation: Installation, client: httpx.Client) -> None:
        self.installation, self.client = installation, client
        self.page = self.query = ""
        password = secrets.token_hex()
        create = f"User.objects.create_superuser('benchmark', password='{password}')"
        installation.manage("shell", "--verbosity", "0", "--command", create)
        client.get("/desk/", follow_redirects=True)
        self._post("/accounts/login/", username="benchmark", password=password)

    def open(self, day: date | None) -> None:
        """Waits until the whole of that day's queue is there, or of the latest days'."""
        self.query = f"?day={day}" if day else ""
        deadline = time.monotonic() + _PATIENCE_SECONDS
        self._post(f"/desk/review/take/{self.query}")
        while self.installation.query("SELECT 1 FROM stories_reviewday WHERE searched IS NULL"):
            if time.monotonic() > deadline:
                sys.exit("The queue was not built.")
            time.sleep(0.5)
        # What was handed out meanwhile may not be the first any more.
        release = "ReviewItem.objects.update(holder=None, held_until=None)"
        self.installation.manage("shell", "--verbosity", "0", "--command", release)
        self._post(f"/desk/review/take/{self.query}")

    def item(self) -> Item | None:
        shown = self._field("item")
        return Item(*self.installation.query(_ITEM.format(int(shown)))[0]) if shown else None

    def answer(self, answer: str) -> float | None:
        """Milliseconds until the next item's last byte. None where the answer was refused."""
        fields = {name: self._field(name) for name in ("item", "seen")}
        start = time.perf_counter()
        self._post(f"/desk/review/answer/{self.query}", answer=answer, **fields)
        milliseconds = (time.perf_counter() - start) * 1000
        refused = 'role="alert"' in self.page
        if self._field("overrule"):
            self.answer("skip")
        return None if refused else milliseconds

    def _field(self, name: str) -> str:
        found = re.search(rf'name="{name}" value="(\w+)"', self.page)
        return found[1] if found else ""

    def _post(self, path: str, **fields: str) -> None:
        headers = {"X-CSRFToken": self.client.cookies["csrftoken"], "HX-Request": "true"}
        response = self.client.post(path, data=fields, headers=headers)
        if response.is_error:
            response.raise_for_status()
        self.page = response.text
