"""From two tables to their posterior."""

from collections.abc import Sequence

from erviz.association.answers.posterior import Pairs, Posterior
from erviz.association.answers.resolving import resolve
from erviz.columns.two_tables import Pairing, read_pair
from erviz.data import Progress, silent
from erviz.data.progress import part
from erviz.io.columns import Kinds
from erviz.io.source import Notify, warn
from erviz.io.tables.reader import TableSource
from erviz.upkeep.previous import Previous
from erviz.upkeep.rules import Headers


def link(
    left: TableSource,
    right: TableSource,
    *,
    pair: Pairing = None,
    one_to_one: bool = False,
    column: Kinds = None,
    ignore: str | Sequence[str] | None = None,
    same: Pairs = (),
    different: Pairs = (),
    same_if: Headers = (),
    different_if: Headers = (),
    households: bool = False,
    seed: int | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    previous: Previous | None = None,
    answers: TableSource | Sequence[TableSource] | None = None,
    notify: Notify = warn,
    progress: Progress = silent,
) -> Posterior:
    """Weigh which row of one table is which row of another. `Posterior.links` has the answer.

    Parameters
    ----------
    left, right
        Each a table as `read_scenario` takes one. Their headers, order and formats may differ.
    pair
        Left headers with the right header, or headers, that say the same; None leaves one
        unpaired. The others are paired by header and contents: see `Posterior.pairing`.
    one_to_one
        Neither table holds an entity twice, so rivals compete for a row. Otherwise it is learnt
        how often each table repeats one.
    column, ignore, notify
        As in `read_scenario`, for a header of either table.
    same_if, different_if, households
        As in `resolve`. A header may be either table's.
    same, different, seed, workers, scheduler, previous, answers, progress
        As in `resolve`. An id that both tables have is given as `1:id` or `2:id`.

    Examples
    --------
    >>> import pandas as pd
    >>> a = pd.DataFrame({"Full name": ["Ann Lee", "Bo Wu"], "born": ["1980-03-14", "1971-11-02"]})
    >>> b = pd.DataFrame({"surname": ["Wu"], "first name": ["Bo"], "dob": ["2 Nov 1971"]})
    >>> link(a, b, one_to_one=True).links()[["left_Full name", "right_dob"]].values.tolist()
    [['Ann Lee', ''], ['Bo Wu', '2 Nov 1971']]
    """
    scenario = read_pair(
        left,
        right,
        pair=pair,
        one_to_one=one_to_one,
        column=column,
        ignore=ignore,
        notify=notify,
        progress=part(progress, 0, 0.1),
    )
    return resolve(
        scenario,
        same=same,
        different=different,
        same_if=same_if,
        different_if=different_if,
        households=households,
        seed=seed,
        workers=workers,
        scheduler=scheduler,
        previous=previous,
        answers=answers,
        notify=notify,
        progress=part(progress, 0.1, 1),
    )
