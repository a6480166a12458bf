"""The mutation model of name trees as evidence, for a file whose names vary freely.

Slots suit names that are copied with a slip or an initial. An alias may be transliterated anew,
reordered, or gain and lose words. The file shows how much of that it holds, and that is the
weight which the transducer gets beside the slots.
"""

from collections.abc import Sequence
from math import log
from typing import NamedTuple

import numpy as np

from erviz.association.evidence.spellings import Aliases, no_aliases
from erviz.data import Progress, limits, silent
from erviz.data.progress import part
from erviz.text.candidates import candidate_pairs
from erviz.text.names.conflicts import Conflicts, Contradiction
from erviz.text.transducer.model_text import folded_text
from erviz.text.transducer.name_model import NameModel
from erviz.text.trigrams import nearest, trigram_vectors
from erviz.trees.em import learning_prior
from erviz.trees.labels import components
from erviz.trees.linkage import MARGIN, Linkage
from erviz.trees.mutations import ITERATIONS, learn_mutations
from erviz.trees.weights import strengths

# The shares of the spellings that slots join, and that have a close neighbour which slots miss:
# first the most that chance gives in a tidy list, and then the least in a plain list of aliases.
VARIANTS, MISSED = (0.1, 0.2), (0.07, 0.2)
FEWEST_WITNESSES = 6  # so few spellings show nothing
MOST_VARIANTS = 200  # of one name; where thousands share a surname, initials chain them together
SAMPLE, NEIGHBOURS, CLOSE = 600, 6, 0.65  # spellings looked at, their nearest, and the least cosine
TEMPERING = 0.5  # the pairs of a cluster repeat much of each other's evidence


class LearntAliases(NamedTuple):
    """The evidence, and the pairs of spellings that it favours, best first."""

    evidence: Aliases
    pairs: np.ndarray


def learn_aliases(
    names: Sequence[str],
    rows: np.ndarray,
    joined: np.ndarray,
    progress: Progress = silent,
) -> LearntAliases:
    """Fit the spellings of a file, each given by one of its `names`; "" is one to leave out.

    `joined` holds the pairs that slots already make probable.
    """
    none = LearntAliases(no_aliases(), np.zeros((0, 2), np.int64))
    named = np.flatnonzero([0 < len(name) <= limits.NAME_CHARACTERS for name in names])
    tidy = components(len(names), joined)[named]
    if not FEWEST_WITNESSES <= len(named) <= limits.PHYLOGENY_NAMES:
        return none
    sizes = np.bincount(tidy)
    variants = (sizes[(sizes > 0) & (sizes <= MOST_VARIANTS)] - 1).sum() / len(named)
    if not (share := np.interp(variants, VARIANTS, (0, 1))):
        return none
    written = [folded_text(names[k]) for k in named.tolist()]
    missed = missed_share(written, tidy) - (FEWEST_WITNESSES - 1) / len(named)
    if not (share := share * np.interp(missed, MISSED, (0, 1))):
        return none

    distinct, kind = np.unique(np.array(written, object), return_inverse=True)
    texts, n = distinct.tolist(), len(distinct)
    learnt = learn_mutations(
        NameModel.start(texts, "extended"),
        texts,
        np.bincount(kind, rows[named]),
        candidate_pairs(texts, "extended", progress=part(progress, 0, 0.1)),
        prior=learning_prior("extended", n),
        iterations=ITERATIONS["extended"],
        progress=part(progress, 0.1, 0.8),
    )
    linkage = Linkage(texts, strengths(learnt.log_odds, n), progress=part(progress, 0.8, 1))
    threshold = linkage.threshold()
    affinities = linkage.affinities(threshold)
    affinities = affinities.where(affinities.values != -MARGIN)
    type_of = np.full(len(names), -1)
    type_of[named] = kind
    evidence = Aliases(
        type_of=type_of,
        starts=np.searchsorted(affinities.parents, np.arange(n + 1)),
        partners=affinities.children,
        weights=TEMPERING * affinities.values,
        apart=TEMPERING * -MARGIN,
        log_share=log(share),
    )
    favoured = affinities.where(affinities.values > 0)
    order = np.argsort(-favoured.values, kind="stable")
    first = named[np.unique(kind, return_index=True)[1]]
    copies = np.column_stack([first[kind], named])[first[kind] != named]
    pairs = np.column_stack([first[favoured.parents[order]], first[favoured.children[order]]])
    return LearntAliases(evidence, np.sort(np.concatenate([copies, pairs]), axis=1))


def missed_share(texts: list[str], tidy: np.ndarray) -> float:
    """The share of names with a close neighbour, in no conflict with them, that slots miss."""
    vectors = trigram_vectors(texts)
    sample = np.arange(0, len(texts), max(len(texts) // SAMPLE, 1))
    found, cosines = nearest(vectors[sample], vectors, NEIGHBOURS)
    row, rank = np.nonzero((cosines > CLOSE) & (tidy[found] != tidy[sample, None]))
    involved, ends = np.unique(np.append(sample[row], found[row, rank]), return_inverse=True)
    between = Conflicts([texts[k] for k in involved]).between
    pairs = ends.reshape(2, -1).T.tolist()
    return len({a for a, b in pairs if between(a, b) == Contradiction.NONE}) / len(sample)
