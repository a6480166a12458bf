"""Means and errors of a sweep's table."""

from collections.abc import Sequence

import pandas as pd

from erviz.data import Scenario
from erviz.experiments.methods import NETWORK_TERMS
from erviz.experiments.setting import LABELS, Setting
from erviz.experiments.sweep import Sweep


def summarise(table: pd.DataFrame, by: Sequence[str], measure: str) -> pd.DataFrame:
    """The `mean` of a measure in each group, its standard `error`, and what it rests on."""
    groups = table.groupby(list(by), sort=False)
    return groups.agg(
        mean=(measure, "mean"),
        error=(measure, "sem"),
        scenarios=(measure, "count"),
        sampled=("sampled", "sum"),
        aliases=("aliases", "mean"),
    ).reset_index()


def overview(table: pd.DataFrame, sweep: Sweep) -> pd.DataFrame:
    """The means of the headline measures, in one row for each cell and method."""
    shown = ["aliases", "sampled", "entropy_bits", "truth_probability", "f1"]
    return table.groupby([*sweep.axes, "method"], sort=False)[shown].mean().reset_index()


def rank_methods(table: pd.DataFrame) -> pd.DataFrame:
    """Each method's mean `f1`, best first, and how far it is `behind` the best, with errors.

    Cells share their seeds, so a seed is one observation. Methods share their scenarios, so a
    difference is known far better than either mean.
    """
    by_seed = table.groupby(["seed", "method"])["f1"].mean().unstack()
    ranked = by_seed[by_seed.mean().sort_values(ascending=False).index]
    behind = ranked.rsub(ranked.iloc[:, :1].sum(axis=1), axis=0)
    columns = {"f1": ranked.mean(), "error": ranked.sem()}
    columns |= {"behind": behind.mean(), "behind_error": behind.sem()}
    return pd.DataFrame(columns).rename_axis("method").reset_index()


def typical_row(rows: pd.DataFrame, measure: str) -> pd.Series:
    """The row whose measure is nearest the mean of `rows`."""
    return rows.loc[(rows[measure] - rows[measure].mean()).abs().idxmin()]


def setting_of(row: pd.Series) -> Setting:
    """The kind of world behind a row of a sweep."""
    values = row.to_dict()
    return Setting(**{name: values[name] for name in LABELS})


def scenario_of(row: pd.Series) -> Scenario:
    """Draw again the scenario behind a row of a sweep, with that row's network term."""
    values = row.to_dict()
    scenario = setting_of(row).draw(values["seed"])
    network = values["method"] if values.get("method") in NETWORK_TERMS else None
    return scenario.replace(parameters=scenario.parameters.updated(network=network))
