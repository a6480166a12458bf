"""Lesson 6: a small family tree of names, and what EM finds of it from the bare names."""

from dataclasses import dataclass

import pandas as pd

from erviz.data import NameList, Progress, silent
from erviz.phylogeny.fitting import fit_phylogeny
from erviz.phylogeny.generator import generate_names

MENTIONS = 24
ALPHA, MU = 1.0, 0.55
SEED = 15  # a few families, with names short enough to project
ROUNDS = 3
PLAUSIBLE = 0.1


@dataclass(frozen=True, eq=False)
class Guess:
    """What EM believes after some rounds."""

    parents: dict[str, str]  # in the best tree; "" for a new entity
    rivals: pd.DataFrame  # name, parent, probability, chosen: the plausible parents of each name
    log_likelihood: float


@dataclass(frozen=True, eq=False)
class Drift:
    """Mentions in the order they were made, and a guess for each number of rounds from 0."""

    mentions: pd.DataFrame  # name, entity, event, source
    names: NameList
    guesses: tuple[Guess, ...]

    def parents(self, mentions: int = MENTIONS) -> dict[str, str]:
        """The true parent of each name among the first mentions."""
        first = self.mentions.head(mentions).drop_duplicates("name")
        return dict(zip(first["name"], first["source"], strict=True))

    def found(self, rounds: int) -> int:
        """How many names the best tree gives their true parent, or rightly none."""
        return len(self.parents().items() & self.guesses[rounds].parents.items())

    def near_misses(self, rounds: int) -> int:
        """How many names it gives a wrong parent from the right family."""
        family = dict(zip(self.mentions["name"], self.mentions["entity"], strict=True))
        wrong = self.guesses[rounds].parents.items() - self.parents().items()
        return sum(family[name] == family.get(parent) for name, parent in wrong)


def drift(progress: Progress = silent) -> Drift:
    """Grow the lesson's names. EM gets them in alphabetical order, with no labels.

    It fits the slides' model, which starts with little idea of edits and so has something to learn.
    """
    grown = generate_names(MENTIONS, alpha=ALPHA, mu=MU, seed=SEED)
    bag = sorted(grown.mentions["name"])
    guesses = []
    for rounds in range(ROUNDS + 1):
        progress(rounds / (ROUNDS + 1), "Finding the tree")
        fitted = fit_phylogeny(bag, model="paper", iterations=rounds)
        tree = fitted.names()
        rivals = pd.concat(fitted.parents(name).assign(name=name) for name in tree["name"])
        guesses.append(
            Guess(
                dict(zip(tree["name"], tree["parent"], strict=True)),
                rivals[rivals["chosen"] | (rivals["probability"] >= PLAUSIBLE)],
                float(fitted.em_curve()["log_likelihood"].iloc[-1]),
            )
        )
    return Drift(grown.mentions, grown.names, tuple(guesses))
