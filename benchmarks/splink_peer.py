"""Splink on a mentions file, with no labels. It gets erviz's reading of the names, and partners."""

import logging
from pathlib import Path

import duckdb
import pandas as pd
import splink.comparison_level_library as levels
from splink import DuckDBAPI, Linker, SettingsCreator, block_on
from splink.comparison_library import ArrayIntersectAtSizes, CustomComparison, ExactMatch

from erviz.text.names.people import read_personal_name

IN_TWO_GROUPS = "l.group_id <> r.group_id"
ONE_IS_AN_INITIAL = "given_l = left(given_r, 1) or given_r = left(given_l, 1)"


def scored_pairs(path: Path) -> pd.DataFrame:
    """`a` and `b`, which are row numbers, and Splink's match `probability`."""
    database = DuckDBAPI(duckdb.connect().execute("set enable_progress_bar = false"))
    linker = Linker(database.register(_records(path)), _settings(), log_level=logging.ERROR)
    training = linker.training
    training.estimate_probability_two_random_records_match([block_on("given", "surname")], 0.7)
    training.estimate_u_using_random_sampling(max_pairs=5e6, seed=0)
    for agreed in (["surname"], ["given", "partner"]):
        training.estimate_parameters_using_expectation_maximisation(
            _rule(*agreed), estimate_without_term_frequencies=True
        )
    columns = "unique_id_l as a, unique_id_r as b, match_probability as probability"
    return linker.inference.predict().as_duckdbpyrelation().select(columns).df()


def _records(path: Path) -> pd.DataFrame:
    table = pd.read_csv(path, dtype=str, keep_default_na=False)
    slots = {}
    for name in table["name"].unique():
        *forenames, surname = [w.replace(" ", "") for w in read_personal_name(name).words] or [""]
        given, middle, *_ = *forenames, "", ""
        slots[name] = surname, surname[:2], given, given[:1], middle[:1]
    fields = ["surname", "stem", "given", "initial", "middle"]
    records = pd.DataFrame(map(slots.get, table["name"]), columns=fields)
    keys = records["initial"] + " " + records["surname"]
    company = keys.groupby(table["group_id"]).agg(set).to_dict()
    partners = [sorted(company[g] - {key}) for g, key in zip(table["group_id"], keys, strict=True)]
    return records.mask(records == "").assign(
        unique_id=table.index,
        group_id=table["group_id"],
        partners=[found or None for found in partners],
        partner=[min(found, default=None) for found in partners],
    )


def _rule(*columns: str) -> str:
    return " and ".join([*(f"l.{column} = r.{column}" for column in columns), IN_TWO_GROUPS])


def _word(
    column: str, near: levels.CustomLevel | levels.DamerauLevenshteinLevel
) -> CustomComparison:
    exact = levels.ExactMatchLevel(column, term_frequency_adjustments=True)
    similar = levels.JaroWinklerLevel(column, 0.88)
    ladder = [levels.NullLevel(column), exact, near, similar, levels.ElseLevel()]
    return CustomComparison(ladder, column)


def _settings() -> SettingsCreator:
    return SettingsCreator(
        "dedupe_only",
        [
            _word("surname", levels.DamerauLevenshteinLevel("surname", 1)),
            _word("given", levels.CustomLevel(ONE_IS_AN_INITIAL)),
            ExactMatch("middle"),
            ArrayIntersectAtSizes("partners", [2, 1]),
        ],
        [_rule("surname"), _rule("initial", "stem"), _rule("initial", "partner")],
    )
