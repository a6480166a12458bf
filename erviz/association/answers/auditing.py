"""From a result to its audit, and from a filled sheet back to the sample that it came from."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from erviz.association.answers.audit_sample import audit_sample, grouping_digest, with_answers
from erviz.association.answers.changes import entries
from erviz.data import InputError
from erviz.data.audit import MOST_PAIRS, Audit
from erviz.io.review_sheet import review_sheet
from erviz.io.tables.reader import TableSource
from erviz.upkeep.answers import read_answers

if TYPE_CHECKING:
    from erviz.association.answers.posterior import Posterior

UNSEEN = (
    "Recall counts only the missed pairs that look alike. Rows of one entity that have little in "
    "common are never sampled, so the true recall may be lower."
)
MANY_UNSEEN = (
    "Even the least alike pairs that were sampled were often one entity, so here it is probably "
    "much lower."
)
OFTEN = 0.1
OUTDATED = (
    "The result has changed since the audit was drawn, and its figures are those of the earlier "
    "one. Draw a new audit to measure this one."
)


def drawn(posterior: "Posterior", n: int, earlier: Audit | None = None) -> Audit:
    """A sample of n pairs or more. It goes on from an `earlier` one of the same grouping."""
    sample = audit_sample(posterior._solution, posterior._by_columns, n)
    if earlier is None or earlier.grouping != sample.grouping:
        return sample
    return earlier if len(earlier.pairs) >= n else sample.answering(earlier.answers)


def unseen(audit: Audit) -> str:
    """What the audit's recall cannot see, and whether its answers hint that this is much."""
    farthest = len(audit.strata) - 1
    answers = [x.same for x in audit.pairs if x.stratum == farthest and x.same is not None]
    return f"{UNSEEN} {MANY_UNSEEN}" if sum(answers) > max(1, OFTEN * len(answers)) else UNSEEN


def is_current(posterior: "Posterior", audit: Audit) -> bool:
    """Whether the audit was drawn from the very grouping that this result reports."""
    return audit.grouping == grouping_digest(posterior._solution)


def audit_sheet(posterior: "Posterior", audit: Audit) -> pd.DataFrame:
    """A sample as a review sheet, with the answers that it has."""
    pairs = pd.DataFrame([pair[:2] for pair in audit.pairs], columns=["a", "b"], dtype="str")
    references = posterior._solution.references
    ids, units = references.aliases, references.unit_of_alias
    if references.mentions is not None and references.unit_of_mention is not None:
        ids, units = references.mentions.record_ids, references.unit_of_mention  # type: ignore[assignment]
    a, b = (units[pd.Index(ids, object).get_indexer(pairs[end])] for end in "ab")
    chances = np.where(np.minimum(a, b) < 0, 0, entries(posterior._solution.estimate.matrix, a, b))
    words = {None: "", True: "yes", False: "no"}
    sheet = review_sheet(posterior.scenario, pairs.assign(probability=chances))
    return sheet.assign(answer=pd.array([words[pair.same] for pair in audit.pairs], "str"))


def answered(posterior: "Posterior", sheet: TableSource) -> Audit:
    """The sample that a sheet came from, with the sheet's answers."""
    read = read_answers([sheet], posterior.scenario)
    answers: dict[frozenset[str], bool] = {}
    for x in read.places:
        if answers.setdefault(frozenset((x.a, x.b)), x.kind == "same") != (x.kind == "same"):
            raise InputError(f"{read.where([x])}: this pair has two answers. Clear one of them.")
    if not answers:
        raise InputError("The audit sheet has no answer yet. Write yes or no under 'answer'.")
    saved = posterior.scenario.audit
    if saved and with_answers(saved, answers):
        return saved.answering(answers)
    for sample in _samples(posterior):
        if found := with_answers(sample, answers):
            return found
    raise InputError(
        "This sheet is not an audit of this result, so its answers would give a false figure. "
        "Use the file, options and assumptions that it was drawn with, or draw a new audit sheet. "
        "A review sheet will not do: its pairs are not a random sample."
    )


def _samples(posterior: "Posterior") -> Iterator[Audit]:
    """Those that a sheet may have come from: assumptions may have been added since."""
    yield drawn(posterior, MOST_PAIRS, posterior.scenario.audit)
    if posterior.scenario.assumptions:
        yield drawn(posterior.assuming(()), MOST_PAIRS)
