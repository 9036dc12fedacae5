"""Kills imports, analyses, polls and crawls with SIGKILL, and compares with undisturbed runs.

A kill comes a random time after a run has stored something, and the same command is then run
again. It counts only if the work's lock was held just before, and work was left just after.
"""

import os
import sys
import time
from dataclasses import dataclass, field
from random import Random

from benchmarks.harness.installation import Installation, new_installation
from benchmarks.harness.options import Options
from benchmarks.harness.outcome import Outcome, differences, outcome_of, summary
from benchmarks.harness.processes import Running, kill, running, wait_until
from benchmarks.harness.tables import Cell, print_table
from benchmarks.kills.jobs import Job, jobs

COLUMNS = ("Command", "Kills", "Of one child", "Finished runs", "Faults", "Each run ended with")
# The longest wait before a kill, as a share of the undisturbed work's time.
_LONGEST_WAIT = 0.4
_SHARE_OF_CHILDREN = 0.3


@dataclass
class Trial:
    job: Job
    chance: Random
    wanted: int
    seconds: float = 0
    kills: int = 0
    child_kills: int = 0
    runs: int = 0
    faults: list[str] = field(default_factory=list)

    def row(self) -> list[Cell]:
        expected = self._undisturbed()
        while self.kills < self.wanted:
            with new_installation(like=self.job.before) as installation:
                while not self.job.is_done(installation):
                    self._run(installation)
                self.runs += 1
                self.faults += differences(expected, outcome_of(installation))
                self._check_database(installation)
        counts = self.kills, self.child_kills, self.runs
        return [f"`{self.job.name}`", *counts, "; ".join(self.faults) or 0, summary(expected)]

    def _undisturbed(self) -> Outcome:
        with new_installation(like=self.job.before) as installation:
            with running(installation, *self.job.command) as command:
                self._await_step(installation, command)
                started = time.monotonic()
                self._await_end(installation, command)
                self.seconds = time.monotonic() - started
            return outcome_of(installation)

    def _run(self, installation: Installation) -> None:
        """Runs the command until it is killed whole, or the work is done."""
        job = self.job
        with running(installation, *job.command) as command:
            while self.kills < self.wanted and self._await_step(installation, command):
                time.sleep(self.chance.uniform(0, _LONGEST_WAIT * self.seconds))
                stored = self._stored(installation)
                if not (writer := command.holder_of(job.lock)) or job.is_done(installation):
                    continue
                children = command.family()[1:]
                is_child = bool(children) and self.chance.random() < _SHARE_OF_CHILDREN
                if is_child:
                    likely = [writer] * len(children) if writer in children else []
                    kill([self.chance.choice(children + likely)])
                else:
                    command.kill_all()
                if not job.is_done(installation):
                    self.kills += 1
                    self.child_kills += is_child
                if lost := stored - self._stored(installation):
                    self.faults.append(f"{len(lost):,} rows lost")
                if not is_child:
                    self._check_database(installation)
                    return
            self._await_end(installation, command)

    def _await_step(self, installation: Installation, command: Running) -> bool:
        """False if there will be no other."""
        job, before = self.job, installation.query(self.job.progress)

        def is_over() -> bool:
            return command.has_ended or job.is_done(installation)

        pause = max(0.02, self.seconds / 100)
        wait_until(lambda: installation.query(job.progress) != before or is_over(), "a step", pause)
        return not is_over()

    def _await_end(self, installation: Installation, command: Running) -> None:
        job = self.job
        never_ends = job.name == "serve"
        wait_until(
            lambda: command.has_ended or (never_ends and job.is_done(installation)), "the end", 0.1
        )
        if command.process.returncode or not job.is_done(installation):
            sys.exit(f"{job.name} failed:\n{command.log.read_text()}")

    def _stored(self, installation: Installation) -> set[tuple[str, object]]:
        return {(query, row) for query in self.job.stored for row in installation.query(query)}

    def _check_database(self, installation: Installation) -> None:
        if installation.query("PRAGMA integrity_check") != [("ok",)]:
            self.faults.append("damaged database")
        if installation.query("PRAGMA foreign_key_check"):
            self.faults.append("broken references")


def main() -> None:
    options = Options(__doc__, split=False)
    options.add_argument("--kills", type=int, default=10, help="of each command")
    options.add_argument("--seed", type=int, default=1)
    options.add_argument("--only", action="append", metavar="COMMAND")
    arguments = options.read(["pt-stream", "web-wikispeedia"])
    os.environ["NEWSBROWSER_FETCH_ALLOW"] = "127.0.0.1"
    os.environ["NEWSBROWSER_FULL_TEXT"] = "false"
    with jobs(*arguments.sets) as every:
        trials = [
            Trial(job, Random(f"{arguments.seed} {job.name}"), arguments.kills)
            for job in every
            if job.name in (arguments.only or [job.name])
        ]
        print_table("Kills", COLUMNS, (trial.row() for trial in trials))
    sys.exit(any(trial.faults for trial in trials))


if __name__ == "__main__":
    main()
