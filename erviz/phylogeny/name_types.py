"""Collapse a list's rows into types, the vertices of a phylogeny."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from erviz.data import InputError, NameList, Progress, limits, silent
from erviz.io.names import read_names
from erviz.text.names.nobody import names_nobody
from erviz.text.normalise import clean
from erviz.text.transducer.name_model import modelled_text

Names = NameList | Sequence[str]


@dataclass(frozen=True, eq=False)
class Types:
    """Spellings that the model reads alike. Sorted, so that nothing depends on row order."""

    texts: list[str]
    counts: np.ndarray  # (n_types,), n in the slides
    heads: list[str]  # each type's commonest spelling
    type_of: dict[str, int]  # by spelling
    spelling_counts: Counter[str]

    def __len__(self) -> int:
        return len(self.texts)

    def named_pairs(
        self, parents: np.ndarray, children: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """The pairs in which neither type is a placeholder."""
        nobody = np.array([names_nobody(head) for head in self.heads], bool)
        named = ~(nobody[parents] | nobody[children])
        return parents[named], children[named]

    def entities(self, labelled: NameList, kind: str) -> np.ndarray:
        """A number for each type's entity in `labelled`; -1 if it has none there, or several."""
        number = {text: k for k, text in enumerate(self.texts)}
        labels: list[set[str]] = [set() for _ in self.texts]
        for name, entity in set(zip(labelled.names, labelled.entities or (), strict=False)):
            if entity and (k := number.get(modelled_text(name, kind))) is not None:
                labels[k].add(entity)
        only = [found.pop() if len(found) == 1 else "" for found in labels]
        return np.unique(["", *only], return_inverse=True)[1][1:] - 1


def as_name_list(names: Names) -> NameList:
    if isinstance(names, NameList):
        return names
    if isinstance(names, str):
        raise InputError("Give a list of names, or read a file with read_names first.")
    return read_names(names if hasattr(names, "columns") else list(names))  # type: ignore[arg-type]


def group_types(names: NameList, kind: str, progress: Progress = silent) -> Types:
    """Group the spellings that are not blank."""
    counts: Counter[str] = Counter()
    for name, count in zip(names.names, names.counts, strict=True):
        counts[name] += count
    counts = Counter({name: count for name, count in counts.items() if clean(name)})
    if not counts:
        raise InputError("The list has no names. Give it at least one.")
    limits.enforce(len(counts), limits.PHYLOGENY_NAMES, "distinct names", "Split the list.")
    longest = max(map(len, counts))
    limits.enforce(longest, limits.NAME_CHARACTERS, "characters in a name", "Shorten it.")

    text_of = {}
    for done, name in enumerate(sorted(counts, key=lambda name: (-counts[name], _oddness(name)))):
        text_of[name] = modelled_text(name, kind)
        if done % 5_000 == 0:
            progress(done / len(counts), "Reading names")
    heads = {text: name for name, text in reversed(text_of.items())}
    texts = sorted(heads)
    number = {text: k for k, text in enumerate(texts)}
    type_of = {name: number[text] for name, text in text_of.items()}
    totals = np.bincount(list(type_of.values()), [counts[name] for name in type_of])
    return Types(texts, np.maximum(totals, 1), [heads[text] for text in texts], type_of, counts)


def _oddness(name: str) -> tuple[bool, bool, bool, int, str]:
    """Among equally common spellings, prefer "Ann Lee" to "ANN LEE", "ann lee" and "Lee, Ann"."""
    lower_case_words = sum(word[0].islower() for word in name.split())
    return name != clean(name), name.isupper(), "," in name, lower_case_words, name
