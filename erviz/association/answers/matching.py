"""Which saved entity each new row is, if any. Nothing is learnt, and nothing saved changes."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from erviz.association.answers.match_reasons import in_words, side_by_side
from erviz.association.answers.match_weights import Candidates, SavedEntities
from erviz.association.answers.reasons import SURE
from erviz.association.build.records import Records, compared_records
from erviz.association.build.ties import to_leaders
from erviz.association.learning.em import NO_ANSWERS, KnownPairs, learn
from erviz.association.learning.fitting import Fitted
from erviz.association.learning.weighing import weigh
from erviz.columns.new_rows import NewRowReader
from erviz.columns.reading import TableReading, name_fields, read_columns
from erviz.columns.two_tables import Pairing
from erviz.data import Columns, InputError, Mentions, Progress, Scenario, silent
from erviz.data.learnt import Learnt
from erviz.data.result_table import with_results
from erviz.io.tables.reader import TableSource, read_table
from erviz.io.tables.table import Table
from erviz.parallel.threads import each, on_threads, spans
from erviz.trees.labels import lowest_members
from erviz.upkeep.match_rules import Certainties

NewRows = TableSource | Mapping[str, Any] | Table
ROWS_A_TASK = 2_000
CERTAIN = 1e3  # log odds that no cells can outweigh
NOBODY = -1
BY_RULE = "a rule joins them, or they have one name and nothing else is weighed"


class Candidate(NamedTuple):
    """A saved entity that a new row may be."""

    cluster: int
    canonical: str
    probability: float
    place: int  # in the saved table, of its row that is most alike
    why: str
    cells: pd.DataFrame  # the new row beside that one, as in `Posterior.compare`


class _Weighed(NamedTuple):
    """Pairs of a new row and an entity, each row's likeliest first."""

    new: np.ndarray
    entity: np.ndarray
    probability: np.ndarray
    nobody: np.ndarray  # one for each new row


class Matcher:
    """A result, made ready to look new rows up in."""

    def __init__(
        self,
        scenario: Scenario,
        reading: TableReading | None,
        fitted: Fitted | None,
        clusters: np.ndarray,
        canonical: np.ndarray,
    ) -> None:
        """`clusters` and `canonical` have one entry a mention."""
        mentions = scenario.mentions and scenario.mentions.one_a_row
        if mentions is None or reading is None:
            raise InputError("New rows are matched to a table, and this scenario has positions.")
        self._ids, first, entities = np.unique(clusters, return_index=True, return_inverse=True)
        self._names = canonical[first]
        with on_threads(None):
            every_column = reading
            mentions = fitted.records.mentions if fitted else _names_as_records(mentions)
            if fitted and not fitted.records.is_whole.any():
                records = fitted.records
            else:  # a new row cannot be read as a whole name, which needs all the others
                reading = read_columns(mentions, whole=False) if fitted else name_fields(mentions)
                records = compared_records(mentions, reading.fields, silent)
            labels = np.unique(entities[records.order], return_inverse=True)[1]
            if fitted and records is fitted.records:
                learnt, weights = fitted.learnt, fitted.weights
            else:
                learnt = _taught(records, labels)
                weights = weigh(records, learnt, labels, records.pairs, records.apart)
            self._saved = SavedEntities(records, learnt, weights, labels)
        self._entity_of_row = entities[records.order]
        self._reader = NewRowReader(mentions, reading.columns, records.fields)
        self.headers = self._reader.weighed
        is_by_name = not (fitted or scenario.parameters.namesakes)
        self._certain = Certainties(mentions, every_column, scenario.rules, entities, is_by_name)

    def table(
        self, rows: NewRows, pair: Pairing = None, progress: Progress = silent
    ) -> pd.DataFrame:
        """See `Posterior.match`."""
        table = as_table(rows)
        cells, n = self._reader.cells(table, pair), len(table.frame)
        values, tasks = self._reader.values(cells), spans(n, ROWS_A_TASK)

        def best_two(rows: slice) -> np.ndarray:
            found = self._saved.candidates([own[rows] for own in values])
            own = {header: texts[rows] for header, texts in cells.items()}
            return _best_two(self._weighed(found, own, rows.stop - rows.start))

        parts = []
        with on_threads(None if len(tasks) > 1 else 1):
            for part in each(best_two, tasks):
                parts.append(part)
                progress(len(parts) / len(tasks), "Matching the rows")
        best, probability, second, second_probability = np.hstack(parts)
        best, second = best.astype(int), second.astype(int)
        results = {
            "cluster": pd.arrays.IntegerArray(self._ids[best], best == NOBODY),
            "canonical": pd.array(np.where(best == NOBODY, "", self._names[best]), "str"),
            "probability": probability,
            "runner_up": pd.arrays.IntegerArray(self._ids[second], second == NOBODY),
            "runner_up_probability": second_probability,
        }
        return table.originals.restored(with_results(table.frame, results))

    def candidates(self, table: Table, row: int, most: int) -> tuple[list[Candidate], float]:
        """One row's likeliest entities with their reasons, and the chance that it is nobody's."""
        every = self._reader.cells(table)
        cells = {header: texts[row : row + 1] for header, texts in every.items()}
        values = [own[row : row + 1] for own in self._reader.values(every)]
        found = self._saved.candidates(values)
        weighed = self._weighed(found, cells, 1)
        listed, entities = [], self._entity_of_row[found.row].tolist()
        for entity, chance in zip(
            weighed.entity[:most], weighed.probability.tolist(), strict=False
        ):
            place, why, compared = self._certain.place_of(entity), BY_RULE, pd.DataFrame()
            if entity in entities:
                at = entities.index(entity)
                place = int(self._saved.records.order[found.row[at]])
                compared, kin = side_by_side(self._saved, found, at, cells, values)
                if chance < 1 or found.log_odds[at] > SURE:
                    why = in_words(self._saved, compared, kin, float(found.log_odds[at]), chance)
            cluster, name = int(self._ids[entity]), self._names[entity]
            listed.append(Candidate(cluster, name, chance, place, why, compared))
        return listed, float(weighed.nobody[0])

    def _weighed(self, found: Candidates, cells: Mapping[str, np.ndarray], n: int) -> _Weighed:
        new, entity = found.new, self._entity_of_row[found.row]
        new, entity, verdict = self._certain.verdicts(cells, new, entity)
        log_odds = np.pad(found.log_odds, (0, len(new) - len(found.new))) + CERTAIN * verdict
        top = np.zeros(n)
        np.maximum.at(top, new, log_odds)
        odds = np.exp(log_odds - top[new])
        total = np.bincount(new, odds, n) + np.exp(-top)
        order = np.lexsort([entity, -log_odds, new])
        order = order[verdict[order] >= 0]
        return _Weighed(new[order], entity[order], (odds / total[new])[order], np.exp(-top) / total)


def _taught(records: Records, labels: np.ndarray) -> Learnt:
    """The rates and the prior that a known grouping shows."""
    return learn(records, KnownPairs(to_leaders(lowest_members(labels)), NO_ANSWERS.same), silent)


def as_table(rows: NewRows) -> Table:
    """New rows, however they were given."""
    if isinstance(rows, Mapping):
        if not rows or any(pd.api.types.is_list_like(cell) for cell in rows.values()):
            raise InputError("A dict is one row: give each header one cell, or give a table.")
        rows = pd.DataFrame([dict(rows)])
    return rows if isinstance(rows, Table) else read_table(rows)


def _best_two(weighed: _Weighed) -> np.ndarray:
    """For each row: its entity or NOBODY, the chance of that, the next entity and its chance."""
    n = len(weighed.nobody)
    turn = np.arange(len(weighed.new)) - weighed.new.searchsorted(weighed.new)
    entity, chance = np.full((2, n), NOBODY), np.zeros((2, n))
    places = turn[turn < 2], weighed.new[turn < 2]
    entity[places], chance[places] = weighed.entity[turn < 2], weighed.probability[turn < 2]
    somebody = [entity[0], chance[0], entity[1], chance[1]]
    nobody = [np.full(n, NOBODY), weighed.nobody, entity[0], chance[0]]
    return np.where(chance[0] > weighed.nobody, somebody, nobody)


def _names_as_records(mentions: Mentions) -> Mentions:
    """One row a mention, whose name is its evidence."""
    roles = mentions.columns
    if roles.ends:
        names = pd.DataFrame({"name": mentions.names}, dtype="str")
        return Mentions(names, Columns(("name",), evidence=("name",)))
    return replace(mentions, columns=replace(roles, evidence=roles.name))
