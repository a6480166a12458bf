"""Apply assumptions to a problem, or say which of them cannot hold together."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise, product

import numpy as np

from erviz.association.build.problem import Problem
from erviz.association.build.references import References
from erviz.association.build.ties import allowed_ties, clash, highest_marks, rival_marks
from erviz.data import Assumption, InputError, naming
from erviz.trees.labels import components


class Conflict(InputError):
    """Assumptions that contradict each other or the data."""

    def __init__(self, message: str, assumptions: Sequence[Assumption] = ()) -> None:
        super().__init__(message)
        self.assumptions = tuple(assumptions)


@dataclass(frozen=True, eq=False)
class Constraints:
    """Active assumptions, as the pairs of units that each one is about."""

    references: References
    pairs: dict[Assumption, np.ndarray]

    @classmethod
    def of(cls, references: References, assumptions: Iterable[Assumption]) -> "Constraints":
        """Look up the names in the active assumptions."""
        pairs = {}
        for assumption in assumptions:
            if assumption.active:
                a, b = references.units(assumption.a), references.units(assumption.b)
                if assumption.kind == "linked":  # one transaction, not one for each component
                    a, b = references.unit_array([assumption.a, assumption.b])[:, None]
                pairs[assumption] = np.sort(list(product(a, b)), axis=1)
        return cls(references, pairs)

    def of_kind(self, kind: str) -> np.ndarray:
        """The pairs in assumptions of one kind, sorted, so that their order cannot matter."""
        found = [pairs for assumption, pairs in self.pairs.items() if assumption.kind == kind]
        return np.unique(np.concatenate(found), axis=0) if found else np.zeros((0, 2), np.int64)

    def apply(self, problem: Problem) -> tuple[Problem, np.ndarray]:
        """The problem under the assumptions, and for each unit the lowest one tied to it."""
        ties = components(len(problem), self.of_kind("same"))
        if not self.pairs:
            return problem, components(len(problem), problem.tied)
        self._check_rivals(problem, ties)
        linked = self.of_kind("linked")
        replaced = [self.of_kind("unlinked"), *([linked] if problem.corrected else [])]
        kept = ~np.isin(_keys(problem.links), _keys(np.concatenate(replaced)))
        problem = (
            replace(problem, links=problem.links[kept], weights=problem.weights[kept])
            .linking(linked, float(problem.parameters.network != "none"))
            .linking(self.of_kind("different"), 0.0)
            .joining_blocks(self.of_kind("same"))
        )
        broken = problem.links[ties[problem.links[:, 0]] == ties[problem.links[:, 1]]]
        if len(broken):
            raise self._conflict(*broken[0])
        return _overruling(problem, ties) if problem.rules else (problem, ties)

    def chain(self, a: int, b: int) -> list[Assumption]:
        """The fewest assumptions that together make two tied units the same, if any do."""
        import networkx as nx  # slow to load, and needed only for a conflict

        graph = nx.Graph()
        graph.add_nodes_from((a, b))
        for assumption, pairs in self.pairs.items():
            if assumption.kind == "same":
                graph.add_edges_from(pairs.tolist(), assumption=assumption)
        path = nx.shortest_path(graph, a, b) if nx.has_path(graph, a, b) else []
        return list(dict.fromkeys(graph.edges[step]["assumption"] for step in pairwise(path)))

    def parting(self, a: int, b: int) -> Assumption | None:
        """The assumption that keeps two units apart, if it is not the data that does."""
        for assumption, pairs in self.pairs.items():
            if assumption.kind in ("different", "linked") and sorted((a, b)) in pairs.tolist():
                return assumption
        return None

    def claim(self, assumption: Assumption) -> str:
        """An assumption as a clause, in which a record id comes with its spelling."""
        return naming.claim(self.references.mentions, assumption)

    def barrier(self, a: int, b: int) -> str:
        """Name the assumption, transaction or group that keeps two linked units apart."""
        if assumption := self.parting(a, b):
            return f"the assumption that {self.claim(assumption)}"
        references, mentions = self.references, self.references.mentions
        both = f"{references.label(a)!r} and {references.label(b)!r}"
        if mentions is None or mentions.columns.group is None or mentions.columns.ends:
            return f"the transaction between {both}"
        rows = references.unit_of_mention == a
        rows &= np.isin(mentions.groups, mentions.groups[references.unit_of_mention == b])
        group = mentions.table[mentions.columns.group][rows & (mentions.groups >= 0)].min()
        return f"group {group!r}, which holds both {both}"

    def _check_rivals(self, problem: Problem, ties: np.ndarray) -> None:
        tied = np.unique(self.of_kind("same")) if problem.cells.one_to_one else np.zeros(0, int)
        clash = np.triu(problem.rivals(tied) & (ties[tied][:, None] == ties[tied]), 1)
        for a, b in tied[np.argwhere(clash)[:1]]:
            chain, label = self.chain(a, b), self.references.label
            raise Conflict(
                f"Assuming that {', and that '.join(map(self.claim, chain))} makes {label(a)!r} "
                f"and {label(b)!r} one entity, but their table holds none twice. Switch off one "
                "of these assumptions.",
                chain,
            )

    def _conflict(self, a: int, b: int) -> Conflict:
        chain, parting = self.chain(a, b), self.parting(a, b)
        if not chain and parting:
            cure = "Remove this assumption."
            if self.references.mentions is not None:
                cure = "To part its rows, switch namesakes on and name them by record id."
            return Conflict(
                f"It cannot be that {self.claim(parting)}: "
                f"both mean {self.references.names[a]!r}. {cure}",
                [parting],
            )
        return Conflict(
            f"Assuming that {', and that '.join(map(self.claim, chain))} contradicts "
            f"{self.barrier(a, b)}. Switch off one of these assumptions.",
            [*chain, *([parting] if parting else [])],
        )


def _overruling(problem: Problem, ties: np.ndarray) -> tuple[Problem, np.ndarray]:
    """The problem and the ties under the rules, which give way to the assumptions' own `ties`.

    Two values of a "different-if" column count as one, once their rows are assumed the same.
    """
    cells, held = problem.cells, highest_marks(ties, problem.marks)[ties]
    if (clashes := clash(problem.marks, held)).any():
        marks = cells.marks.copy()
        for k, own in enumerate(marks.T):
            pairs = np.column_stack([problem.marks[:, k], held[:, k]])[clashes[:, k]]
            own[:] = np.append(components(own.max() + 1, pairs), -1)[own]
        problem = replace(problem, cells=cells._replace(marks=marks))
    marks = problem.marks
    if cells.one_to_one:
        marks = np.hstack([marks, rival_marks(cells.side[cells.item_rows[cells.item_start[:-1]]])])
    return problem, allowed_ties(ties, problem.tied, marks, problem.links)


def _keys(pairs: np.ndarray) -> np.ndarray:
    a, b = pairs.T
    return np.minimum(a, b) << 32 | np.maximum(a, b)
