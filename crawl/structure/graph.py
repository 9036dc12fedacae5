"""Numbers the sites, and turns the links between them into a matrix."""

from collections import Counter
from collections.abc import Mapping, Set
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_matrix

from dedup.arrays import Array, Matrix

# Of the sites that were linked to but not crawled, this many of the most linked are clustered.
MAX_UNCRAWLED = 5000
# An uncrawled site with links from more than this share and number of sites is a share button.
UBIQUITOUS_SHARE = 0.5
UBIQUITOUS_FROM = 20


@dataclass(frozen=True)
class Graph:
    # The crawled sites by name, then the others, most linked first.
    names: list[str]
    # Ones and zeros: a row for where a link starts, a column for where it leads.
    links: Matrix
    # How many of the first sites are to be clustered. The rest only help to tell those apart.
    count: int

    @property
    def citations(self) -> Array:
        """How many sites link to each."""
        return np.bincount(self.links.indices, minlength=len(self.names))


def graph_of(linked: Mapping[str, Set[str]]) -> Graph:
    """`linked` has the sites that each crawled site links to."""
    citations = Counter(site for sites in linked.values() for site in sites if site not in linked)
    most = max(UBIQUITOUS_FROM, UBIQUITOUS_SHARE * len(linked))
    # A single link says little of its target, and nothing of how alike two other sites are.
    others = [site for site, times in citations.items() if 1 < times <= most]
    names = sorted(linked) + sorted(others, key=lambda site: (-citations[site], site))
    numbers = {name: number for number, name in enumerate(names)}
    rows = [
        sorted(numbers[site] for site in linked.get(name, ()) if site != name and site in numbers)
        for name in names
    ]
    columns = [column for row in rows for column in row]
    starts = np.cumsum([0, *map(len, rows)])
    links = csr_matrix((np.ones(len(columns), np.float32), columns, starts), (len(names),) * 2)
    return Graph(names, links, min(len(names), len(linked) + MAX_UNCRAWLED))
