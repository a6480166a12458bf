"""How soon an assumption shows its effect, and how much the ranked questions are worth.

    python -m benchmarks.what_if DATA_FOLDER

On patents.csv, each answer is timed up to the list of changes, beside a whole new run. On
aminer.csv, questions are answered from the truth; one that the truth cannot answer is passed over.
"""

import sys
import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import numpy as np
import pandas as pd

import erviz
from erviz.association.answers.membership import distinct_of_mentions
from erviz.evaluation.truth import truth_scores

TIMED, ASKED, RANDOM_RUNS = 20, 50, 5
Pairs = Iterable[tuple[str, str]]


def true_entities(posterior: erviz.Posterior) -> dict[str, str]:
    """The commonest label among the rows of each distinct alias that has any."""
    labels = pd.Series(posterior.scenario.mentions.entities, distinct_of_mentions(posterior))
    counts = labels[labels != ""].groupby(level=0).value_counts()
    return {posterior.distinct[unit]: label for unit, label in counts.index[::-1]}


def answers(pairs: Pairs, entities: dict[str, str]) -> list[erviz.Assumption]:
    return [
        erviz.Assumption("same" if entities[a] == entities[b] else "different", a, b)
        for a, b in pairs
        if a in entities and b in entities
    ]


def after_next_question(posterior: erviz.Posterior, entities: dict[str, str]) -> erviz.Posterior:
    questions = posterior.questions(100)
    for answer in answers(zip(questions["a"], questions["b"], strict=True), entities):
        with suppress(erviz.InputError):  # the labels may contradict the groups
            return posterior.assuming([*posterior.scenario.assumptions, answer])
    raise SystemExit("The truth answers none of the next hundred questions.")


def errors(posterior: erviz.Posterior) -> int:
    scores = truth_scores(posterior)
    return scores.wrong_pairs + scores.missed_pairs


def time_assumptions(path: Path) -> None:
    scenario, start = erviz.read_scenario(path), time.perf_counter()
    posterior = erviz.resolve(scenario)
    whole, entities, seconds = time.perf_counter() - start, true_entities(posterior), []
    for _ in range(TIMED):
        start, before = time.perf_counter(), posterior
        posterior = after_next_question(before, entities)
        posterior.changes(before)
        seconds.append(time.perf_counter() - start)
    print(
        f"{path.name}, {TIMED} answers in a row: median {np.median(seconds):.2f} s, longest "
        f"{max(seconds):.2f} s. A whole run takes {whole / np.median(seconds):.0f} times as long."
    )


def compare_questions(path: Path) -> None:
    plain = posterior = erviz.resolve(erviz.read_scenario(path), namesakes=True)
    entities, at_first = true_entities(plain), errors(plain)
    for _ in range(ASKED):
        posterior = after_next_question(posterior, entities)
    ranked = at_first - errors(posterior)

    table = plain.pair_table()
    candidates, removed = answers(zip(table["a"], table["b"], strict=True), entities), []
    for seed in range(RANDOM_RUNS):
        drawn = np.random.default_rng(seed).choice(len(candidates), ASKED, replace=False)
        removed.append(at_first - errors(plain.assuming(candidates[k] for k in drawn)))
    print(
        f"{path.name}: of {at_first:,} pairwise errors, {ASKED} ranked questions remove "
        f"{ranked:,}. Random ones remove {np.mean(removed):,.0f} on average: {removed}."
    )
    if np.mean(removed) > 0:
        print(f"Ranking is worth {ranked / np.mean(removed):.1f} times as much.")


def main(folder: Path) -> None:
    time_assumptions(folder / "patents.csv")
    compare_questions(folder / "aminer.csv")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
