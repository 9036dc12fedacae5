from collections.abc import Callable
from typing import NamedTuple

from benchmarks.harness.sets import Grouping, LabelFile

# What a method is given. The unlabelled articles make the task harder, and the real one.
LABELLED, WINDOW, WHOLE_SET = "labelled articles", "whole window", "whole set"


class Method(NamedTuple):
    name: str
    clusters: str
    group: Callable[[LabelFile], Grouping]
