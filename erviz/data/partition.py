"""A grouping of aliases into entities."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

from erviz.data.errors import InputError

_NUMBER = re.compile(r"[0-9]+")


def natural_key(alias: str) -> tuple[str, str]:
    """Sort key under which "2" comes before "10"."""
    return _NUMBER.sub(lambda number: number[0].zfill(20), alias), alias


@dataclass(frozen=True, init=False)
class Partition:
    """Disjoint clusters of aliases. Equal groupings are equal in whatever order they are given.

    Examples
    --------
    >>> Partition([["9", "2"], ["1"]]).clusters
    (('1',), ('2', '9'))
    """

    clusters: tuple[tuple[str, ...], ...]

    def __init__(self, clusters: Iterable[Iterable[str]]) -> None:
        members = ([str(alias) for alias in cluster] for cluster in clusters)
        inner = [tuple(sorted(m, key=natural_key) if len(m) > 1 else m) for m in members if m]
        inner.sort(key=lambda cluster: natural_key(cluster[0]))
        object.__setattr__(self, "clusters", tuple(inner))
        if len(self.labels) < sum(map(len, inner)):
            [(alias, _)] = Counter(chain(*inner)).most_common(1)
            raise InputError(f"Alias {alias!r} is listed twice. Put it in just one cluster.")

    @classmethod
    def from_labels(cls, aliases: Iterable[str], labels: Iterable[Hashable]) -> "Partition":
        """Group the aliases that have the same label."""
        clusters = defaultdict(list)
        for alias, label in zip(aliases, labels, strict=True):
            clusters[label].append(alias)
        return cls(clusters.values())

    @cached_property
    def labels(self) -> dict[str, int]:
        """The index in `clusters` of each alias."""
        return {alias: k for k, cluster in enumerate(self.clusters) for alias in cluster}

    def together(self, a: str, b: str) -> bool:
        """Whether two aliases are in one cluster."""
        return self.labels[a] == self.labels[b]

    def __len__(self) -> int:
        return len(self.clusters)

    def __str__(self) -> str:
        return " ".join("{" + ", ".join(cluster) + "}" for cluster in self.clusters)
