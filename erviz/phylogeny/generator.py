"""The slides' generative story: each mention copies an earlier one, mutates it, or is new."""

from dataclasses import dataclass
from functools import cache

import numpy as np
import pandas as pd

from erviz.data import InputError, NameList, Progress, limits, silent
from erviz.text import lexicon
from erviz.text.transducer.language_model import LanguageModel
from erviz.text.transducer.moves import Move, Place
from erviz.text.transducer.mutation_model import Counts, Transducer
from erviz.text.transducer.name_model import NameModel, check_kind
from erviz.text.transducer.sampling import mutate, spell_word
from erviz.text.transducer.start_values import start_moves

_LONGEST = 60  # characters; a longer draw is made again
_COPIES_WITHIN_WORDS, _COPIES_AT_WORDS = 300, 80  # pseudocounts; the start values weigh 50


@dataclass(frozen=True, eq=False)
class Generated:
    """A generated list, with the history that inference has to recover."""

    names: NameList  # name, count, entity, is_canonical, true_parent; distinct within an entity
    mentions: pd.DataFrame  # in order: name, entity, event ("new", "copy" or "mutation"), source


def generate_names(
    mentions: int = 200,
    *,
    alpha: float = 3.0,
    mu: float = 0.15,
    model: str = "extended",
    seed: int = 0,
    progress: Progress = silent,
) -> Generated:
    """Draw `mentions` names.

    After k mentions, the next is new with probability α / (α + k). Otherwise it takes an earlier
    mention at random, and mutates it with probability μ. The transducer is a gentle one.

    Raises
    ------
    InputError
        If a parameter is out of range.
    """
    check_kind(model)
    if not (mentions >= 1 and 0 < alpha < np.inf and 0 <= mu <= 1 and seed >= 0):
        raise InputError(
            "Generating names needs at least one mention, α above 0, μ from 0 to 1 and a seed of "
            "0 or more. Change the one that is out of range."
        )
    limits.enforce(mentions, limits.GENERATED_MENTIONS, "mentions", "Generate fewer.")
    rng, story = np.random.default_rng(seed), _story_model(model)
    drawn: list[tuple[str, str, str, str]] = []
    entities = 0
    for k in range(mentions):
        progress(k / mentions, "Generating names")
        if rng.random() < alpha / (alpha + k):
            entities += 1
            drawn.append((_new_name(story, rng), str(entities), "new", ""))
            continue
        source, entity, _, _ = drawn[rng.integers(k)]
        if rng.random() < mu:
            drawn.append((_mutation(story, source, rng), entity, "mutation", source))
        else:
            drawn.append((source, entity, "copy", source))
    history = pd.DataFrame(drawn, columns=["name", "entity", "event", "source"])
    return Generated(_distinct(history), history)


@cache
def _story_model(kind: str) -> NameModel:
    """A language model that has read common given names and surnames, and a transducer."""
    rng = np.random.default_rng(0)
    words = []
    for table in map(lexicon.shares, ("given_names", "surnames")):
        words.append(rng.choice([word for word in list(table)[:150] if len(word) > 3], 30_000))
    texts = [f"{given} {surname} " for given, surname in zip(*words, strict=True)]
    # The lexicon would put titles and company words anywhere in a name.
    return NameModel(
        LanguageModel(texts, with_lexicon=False), Transducer(kind, _gentle_counts(kind))
    )


def _gentle_counts(kind: str) -> Counts:
    """Copies, which make every other move rarer. The start values allow for far wilder names."""
    counts = Counts()
    copies = start_moves(kind)[..., Move.COPY] > 0
    counts.moves[:, 0, :, Move.COPY] = copies * _COPIES_WITHIN_WORDS
    counts.moves[Place.INITIAL :, 0, :, Move.COPY] = copies[Place.INITIAL :] * _COPIES_AT_WORDS
    return counts


def _new_name(story: NameModel, rng: np.random.Generator) -> str:
    text = ""
    while len(text.split()) < 2:
        text = spell_word(story.language, spell_word(story.language, "", rng), rng)
    return _written(text)


def _mutation(story: NameModel, source: str, rng: np.random.Generator) -> str:
    """A mutation that changes nothing would be a copy, so it is drawn again."""
    while True:
        name = _written(mutate(story, f"{source.lower()} ", rng))
        if name != source and 0 < len(name) <= _LONGEST:
            return name


def _written(text: str) -> str:
    return " ".join(text.split()).title()


def _distinct(history: pd.DataFrame) -> NameList:
    groups = history.groupby(["name", "entity"], sort=False)
    rows = groups.agg(count=("event", "size"), true_parent=("source", "first")).reset_index()
    canonical = rows["true_parent"] == ""
    table = rows.assign(is_canonical=canonical.astype(int)).astype(str)
    return NameList(
        table=table[["name", "count", "entity", "is_canonical", "true_parent"]],
        names=tuple(rows["name"]),
        counts=tuple(rows["count"].tolist()),
        entities=tuple(rows["entity"]),
        canonical=tuple(canonical.tolist()),
    )
