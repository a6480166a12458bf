"""The weight of a cluster of records, written plainly. It imports nothing from erviz.

A model here has `rates[field][context][relation]` as a list whose last item is ε, and
`related[u, v]` as the level, and the rarity for one entity's copy and for any other.
"""

from collections import Counter
from math import factorial, log, prod

SAME, CLOSE_KIN = 0, 2


def ratios(model, field, found):
    """B under each relation. `found` has each filled field's related entry, and its trust."""
    sharper = [found[other][0] for other in model.follows[field] if other in found]
    others = [other for other in model.follows[field] if other in found]
    agreed = any(x and model.close[f][x[0]] for x, f in zip(sharper, others, strict=True))
    context = 0 if not sharper else 1 if agreed else 2
    entry, trust = found[field]
    level, own, other = entry or (0, 0, 0)
    only_copied = [CLOSE_KIN] if entry and level == 0 and model.exclusive[field] else []
    return [
        rates[-1] * (relation not in only_copied)
        + rates[level] * (own * trust if relation == SAME else other)
        for relation, rates in enumerate(model.rates[field][context])
    ]


def against_the_entity(model, field, value, earlier):
    """The earlier value that best explains this one, and how far it is trusted."""
    counts, true = Counter(), None
    for x in [x for x in earlier if not model.vague[x]] or earlier:
        counts[x] += 1
        true = x if counts[x] > counts[true] else true

    def is_close(u, v):
        return (u, v) in model.related and model.close[field][model.related[u, v][0]]

    def worth(option):
        entry, trust = option
        return trust * model.rates[field][0][SAME][entry[0]] * entry[1] if entry else 0

    options = [(model.related.get((value, true)), 1)]
    for x in counts:
        if value != true != x and is_close(value, x):
            as_mistake = max(model.stray[field], (counts[x] == counts[true]) / 2)
            options.append((model.related[value, x], 1 if is_close(x, true) else as_mistake))
    return max(options, key=worth)


def row_factor(model, row, earlier):
    """The mean, over its parents, of its chance as a copy against that as another entity's."""
    cells, total = model.cells[row], 0
    lasting = {
        field: against_the_entity(model, field, cells[field], before)
        for field in model.lasting
        if cells[field] >= 0
        if (before := [model.cells[x][field] for x in earlier if model.cells[x][field] >= 0])
    }
    for parent in earlier:
        is_compared = (row, parent) in model.compared
        pair = {
            field: (model.related.get((u, v)) if is_compared else None, 1)
            for field, (u, v) in enumerate(zip(cells, model.cells[parent], strict=True))
            if u >= 0 and (v >= 0 or not is_compared)
        }
        each = [ratios(model, field, lasting) for field in lasting]
        each += [ratios(model, field, pair) for field in pair if field not in model.lasting]
        same, *rivals = (prod(b[relation] for b in each) for relation in range(4))
        total += same / sum(prior * b for prior, b in zip(model.priors, rivals, strict=True))
    return total / len(earlier)


def log_weight(model, rows):
    """K · μ(s) · s! for s distinct rows, their factors, and the odds of each repeat."""
    counts = Counter(model.original[row] for row in rows)
    ordered = sorted(counts, key=model.rank.__getitem__)
    total = log(model.entities[len(ordered)]) + log(factorial(len(ordered)))
    total += sum(log(row_factor(model, row, ordered[:k])) for k, row in enumerate(ordered) if k)
    for row, n in counts.items():
        total += (n - 1) * (log(model.entities[1]) + model.log_repeat[row]) + log(factorial(n - 1))
    return total
