"""The evidence of names, written plainly. A spelling is a dict of its parts and its `rows`."""

from math import exp, log, prod

STRAY, FAMILIAR, RULED_OUT = 1e-3, 0.01, -1e4
# The chance that an entity has such a word, and that a spelling then leaves it out.
PRESENCE = {
    "surname": (0.5, 0.001),
    "given": (0.95, 0.03),
    "middle": (0.5, 0.5),
    "further": (0.2, 0.6),
    "organisation": (0.5, 0.001),
}
FORENAMES = ("given", "middle", "further")
MARKS = {
    **dict.fromkeys(("generation", "gender", "born", "died", "identifier"), RULED_OUT),
    "legal_form": log(0.01),
    "order": log(0.1),
}


def slot_evidence(spellings, slot, share, variant):
    """Σ_w P(w) ∏ m(o | w), where w runs over the words shown, and an initial means the others."""
    showing = [s for s in spellings if s[slot]]
    words = {s[slot] for s in showing}

    def initial(word):
        return word[0] if slot in FORENAMES else word

    def rows(word):
        return sum(s["rows"] for s in showing if s[slot] == word)

    def is_unlike(word, hidden):
        return word != initial(hidden) and word != hidden and initial(word) != hidden

    def chance(spelling, hidden):
        word = spelling[slot]
        if word in (hidden, initial(hidden)):
            return 1.0
        if initial(word) == hidden:
            return STRAY * share(slot, word) / share(slot, hidden)
        if variant(slot, word, hidden):
            return variant(slot, word, hidden)
        has_initial = word == initial(word) or hidden == initial(hidden)
        others = [k for k in FORENAMES if k != slot and spelling[k]]
        spared = 100 if slot in ("middle", "further") and has_initial else 1
        afresh = prod(share(k, spelling[k]) for k in others)
        return STRAY * share(slot, word) * min(spared * afresh, 1)

    def term(hidden):
        seen = sum(share(slot, word) for word in words - {hidden} if initial(word) == hidden)
        slips = [w for w in words if is_unlike(w, hidden) and variant(slot, w, hidden) < FAMILIAR]
        repeats = prod(rows(hidden) ** 0.5 / rows(slip) for slip in slips)
        return (
            max(share(slot, hidden) - seen, 0) * repeats * prod(chance(s, hidden) for s in showing)
        )

    return sum(map(term, words))


def log_slots(spellings, share, variant):
    total = 0.0
    for slot, (has, omits) in PRESENCE.items():
        shown = sum(bool(s[slot]) for s in spellings)
        if shown:
            presence = has * omits ** (len(spellings) - shown) * (1 - omits) ** shown
            total += log(presence) + log(slot_evidence(spellings, slot, share, variant))
        else:
            total += log(1 - has + has * omits ** len(spellings))
    return total


def log_ratio(spellings, share, variant, aliases=None):
    """ln of how much likelier some distinct spellings are as one entity's than as strangers'.

    In a file of aliases, `aliases` gives the log odds of a set of them, less the prior's.
    """
    if len(spellings) == 1:
        return 0.0
    total = log_slots(spellings, share, variant)
    total -= sum(log_slots([s], share, variant) for s in spellings)
    total = min(total, sum(sorted(s["log_same"] for s in spellings)[:-1]))
    if aliases:
        total = log(exp(total) * (len(spellings) <= 6) + exp(aliases(spellings)))
    for mark, cost in MARKS.items():
        total += cost * max(len({s[mark] for s in spellings} - {""}) - 1, 0)
    return total


def log_names(rows, share, variant, aliases=None):
    """The same for some rows' spellings, which may recur. Each has `log_same` for a further row."""
    distinct = [s for k, s in enumerate(rows) if s not in rows[:k]]
    usual = max(distinct, key=rows.count)
    total = log_ratio(distinct, share, variant, aliases)
    for spelling in distinct:
        oddity = min(log_ratio([spelling, usual], share, variant, aliases) - 5, 0)
        total += (rows.count(spelling) - 1) * (spelling["log_same"] + oddity * (spelling != usual))
    return total
