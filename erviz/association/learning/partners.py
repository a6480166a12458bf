"""What the network can teach the columns.

Learning weighs the columns alone, so it would take every "Stokes" with no address for a firm of its
own, and never learn that names are cut short. Its partners show whose row it is.
"""

import numpy as np
from scipy.sparse import csr_array

from erviz.association.build.records import Records
from erviz.association.inference.search import Search
from erviz.trees.labels import first_of_each

UNEXPECTED = 0.2  # the most edges that two entities would have between them by chance


def placed_by_partners(records: Records, search: Search) -> np.ndarray:
    """Pairs of a bare row, and a fuller row of the entity that its partners show."""
    n, labels, is_bare = len(records), search.labels[records.original], records.is_bare
    row, partner = np.concatenate([records.apart, records.apart[:, ::-1]]).T
    row, partner = row[~is_bare[partner]], labels[partner[~is_bare[partner]]]
    dealer = np.where(is_bare[row], row + n, labels[row])
    edges = csr_array((np.ones(len(row), bool), (dealer, partner)), (2 * n, n)).astype(float)
    reach = np.bincount(dealer[first_of_each(dealer.astype(np.int64) << 32 | partner)], minlength=n)

    row, other = search.pairs.ravel().astype(np.int64), search.pairs[:, ::-1].ravel()
    offers = np.flatnonzero(is_bare[row] & ~is_bare[other])
    offers = offers[first_of_each(row[offers] << 32 | labels[other[offers]])]
    row, other = row[offers], other[offers]
    shared = (edges[row + n] * edges[labels[other]]).tocoo()
    # A partner in common says as much as such an edge would be unexpected.
    expected = reach[shared.col] * reach[labels[other]][shared.row] / max(reach[:n].sum(), 1)
    is_shown = np.bincount(shared.row, expected < UNEXPECTED, len(row)) > 0
    is_shown &= np.bincount(row, is_shown)[row] == 1
    return np.column_stack([row, other])[is_shown]
