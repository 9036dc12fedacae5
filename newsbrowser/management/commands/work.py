import signal
import sys
from threading import Event
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand

from newsbrowser.serving import supervisor


class Command(BaseCommand):
    help = "Runs workers and no site, for a further machine on the same PostgreSQL database."

    def handle(self, *args: Any, **options: Any) -> None:
        signal.signal(signal.SIGTERM, lambda *_: sys.exit())
        with supervisor.workers(serves_site=False):
            self.stdout.write(f"Workers: {settings.Q_CLUSTER['workers']}. Stop with Ctrl+C.")
            self.stdout.flush()
            Event().wait()
