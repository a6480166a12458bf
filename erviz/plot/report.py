"""A result as one HTML file that needs nothing else."""

from collections.abc import Iterator
from dataclasses import fields
from datetime import date
from itertools import count
from typing import Any

import pandas as pd
import plotly.graph_objects as go
from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup
from plotly.offline import get_plotlyjs

from erviz.association.answers import auditing, credit, review
from erviz.association.answers.dealings import dealings
from erviz.association.answers.explanation import DEFINITION, RECORD_DEFINITION
from erviz.association.answers.link_review import link_lines, link_review
from erviz.association.answers.posterior import Posterior
from erviz.association.answers.record_rows import has_columns
from erviz.association.answers.resolving import resolved_again
from erviz.data import Assumption
from erviz.data.errors import worded
from erviz.data.plurals import counted
from erviz.data.rule import PREFER
from erviz.data.version import VERSION
from erviz.evaluation import truth
from erviz.evaluation.metrics import calibration_error
from erviz.plot import difference, glossary, heatmap, matches, style, wording
from erviz.plot.cell_tables import pair_table
from erviz.plot.dealings import busiest
from erviz.plot.entity_counts import entity_counts
from erviz.plot.entity_map import entity_map
from erviz.plot.explanation import waterfall
from erviz.plot.learnt_columns import column_agreement, column_weights
from erviz.plot.neighbourhood import neighbourhood
from erviz.plot.network import network
from erviz.plot.ranking import ranking
from erviz.plot.reliability import reliability
from erviz.text.direction import isolated

ALL_ENTITIES = 1_000  # up to this many are listed in full
LISTED_ENTITIES = 150  # past that, so many of the most doubtful, and of the largest
MOST_SPELLINGS = 30
LISTED_PAIRS = 25
EXPLAINED_PAIRS = 3
NAMED_PARTNERS = 4
QUESTIONS = 5
CREDITED_ALONE = 5  # assumptions; each takes a result of its own
PICTURED_ALIASES = 40
LISTED_ALIASES = 60
WIDTH = 680  # pixels, which fit A4 and Letter


@style.whole_labels()
def html_report(posterior: Posterior) -> str:
    """Write a result as a web page for someone who has never seen erviz.

    It gives the date and the answer, then the entities and the doubts, and the method last.
    The charts and their code are inside it, so it opens offline, and it is laid out for printing.
    Past 1,000 entities it lists the most doubtful and the largest, and counts the rest.

    Examples
    --------
    >>> import erviz
    >>> html_report(erviz.resolve(erviz.example())).startswith("<!doctype html>")
    True
    """
    numbers = count(1)

    def chart(figure: go.Figure) -> Markup:
        figure.update_layout(width=WIDTH, font={"family": "system-ui, sans-serif"})
        config = style.CONFIG | {"displayModeBar": False}
        options = {"full_html": False, "include_plotlyjs": False, "validate": False}
        return Markup(figure.to_html(config=config, div_id=f"chart-{next(numbers)}", **options))

    environment = Environment(
        loader=PackageLoader("erviz.plot"),
        autoescape=True,
        finalize=_as_written,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "chart": chart,
        "percent": style.percent,
        "number": "{:,}".format,
        "label": posterior.label,
        "counted": counted,
    }
    entities, doubtful = posterior.entities(), review.doubtful_pairs(posterior)
    return environment.get_template("report.html").render(
        version=VERSION,
        today=date.today(),
        warnings=[worded(warning, {}) for warning in posterior.warnings],
        plotly=Markup(get_plotlyjs()),
        posterior=posterior,
        scenario=posterior.scenario,
        overview=review.overview(posterior, entities),
        pictures=_pictures(posterior),
        inputs=dict(_inputs(posterior)),
        parameters=list(_parameters(posterior)),
        assumptions=[(x, _claim(posterior, x)) for x in posterior.scenario.assumptions],
        effects=list(_effects(posterior)),
        doubtful=doubtful,
        listed_pairs=LISTED_PAIRS,
        cases=list(_cases(posterior, doubtful)),
        wording=wording,
        definition=RECORD_DEFINITION if has_columns(posterior) else DEFINITION,
        records=_records(posterior),
        link=_link(posterior),
        questions=posterior.questions(QUESTIONS),
        entity_lists=_entity_lists(entities),
        most_spellings=MOST_SPELLINGS,
        listed_aliases=LISTED_ALIASES,
        truth=_truth(posterior),
        audit=_audit(posterior),
        rules=list(_rules(posterior)),
        suggestions=posterior.suggested_rules(),
        households=posterior.households() if posterior.scenario.households else None,
        whole=_whole(posterior, entities),
    )


def _inputs(posterior: Posterior) -> Iterator[tuple[str, str]]:
    scenario, mentions = posterior.scenario, posterior.scenario.mentions
    if mentions is None:
        yield "Evidence", f"Positions with {scenario.positions.shape[1]} coordinates"
        yield "Aliases", f"{len(scenario.aliases):,}"
        total = sum(link.times for link in scenario.transactions)
        yield "Transactions", f"{total:,}, between {counted(len(scenario.transactions), 'pair')}"
        return
    columns = mentions.columns
    for place, file in enumerate(columns.files):
        yield f"File {place + 1}", f"{file}, with {counted((mentions.sides == place).sum(), 'row')}"
    if has_columns(posterior):
        yield "Rows", f"{len(mentions.table):,}"
        return
    yield "Rows", f"{len(mentions.table):,}, with {counted(len(scenario.aliases), 'spelling')}"
    roles = {
        "Names": columns.name,
        "Transactions": columns.ends,
        "Who appeared together": (columns.group,),
        "Record ids": (columns.record,),
        "Counts": (columns.count,),
        "Truth, for scoring only": (columns.entity,),
    }
    used = {header for headers in roles.values() for header in headers}
    roles["Not used as evidence"] = tuple(h for h in mentions.table if h not in used)
    for role, headers in roles.items():
        if any(headers):
            yield role, ", ".join(f"“{header}”" for header in headers)


def _parameters(posterior: Posterior) -> Iterator[tuple[str, str, str]]:
    """Those that bear on this result, each with its value and its meaning."""
    used, given = posterior.parameters, posterior.scenario.parameters
    names = posterior.scenario.mentions is not None
    bears = {
        **dict.fromkeys(["sigma", "prior"], not names),
        **dict.fromkeys(["objects", "edge_probability", "rate"], used.network == "known"),
        **dict.fromkeys(["effort", "seed"], not posterior.exact),
        "mean_degree": used.network in ("paper", "exact"),
        "newcomers": used.network == "degree-corrected",
        "namesakes": names,
        "population": names and used.namesakes,
    }
    if has_columns(posterior):
        bears |= {"namesakes": False}
        bears["network"] = used.network != "none"
        bears |= {"newcomers": True}
        # These only tilt the prior that was learnt, so their defaults do nothing.
        bears |= {"concentration": used.concentration != 1, "discount": bool(used.discount)}
    for name in (field.name for field in fields(used)):
        if bears.get(name, True) and (value := getattr(used, name)) is not None:
            chosen = " (chosen by erviz)" * (getattr(given, name) is None)
            label, meaning = wording.PARAMETERS.get(name, name), glossary.PARAMETERS.get(name, "")
            yield label, wording.value(value) + chosen, meaning


def _records(posterior: Posterior) -> dict[str, Any] | None:
    if not has_columns(posterior):
        return None
    return {
        "columns": posterior.columns(),
        "agreement": column_agreement(posterior),
        "weights": column_weights(posterior),
    }


def _link(posterior: Posterior) -> dict[str, Any] | None:
    mentions = posterior.scenario.mentions
    if mentions is None or mentions.columns.link is None:
        return None
    found = link_review(posterior)
    return {
        "files": found.files,
        "one_to_one": mentions.columns.link.one_to_one,
        "counts": found.counts(),
        "bars": matches.match_counts(found),
        "rivals": matches.contests(posterior, found) if len(found.rivals) else None,
        "rivals_left_out": max(len(found.rivals) - matches.MOST_PAIRS, 0),
        "pairing": posterior.pairing(),
        "lines": link_lines(posterior, found, ALL_ENTITIES),
    }


def _claim(posterior: Posterior, assumption: Assumption) -> str:
    matches = posterior.knows(assumption.a) and posterior.knows(assumption.b)
    claim = wording.claim(assumption, lambda alias: wording.named(posterior, alias))
    return claim if matches else f"{claim} (matches no row)"


def _as_written(value: object) -> object:
    return isolated(value) if type(value) is str else value


def _pictures(posterior: Posterior) -> dict[str, go.Figure]:
    """Figures by their captions."""
    scenario = posterior.scenario
    pictures = {"How probable each number of entities is.": entity_counts(posterior)}
    if scenario.mentions is None and scenario.aliases:
        caption = "The aliases and their transactions. Outlines show the reported grouping."
        leading = style.leading_grouping(posterior)
        pictures[caption] = network(
            scenario, posterior.grouping(), reference=leading, idle=posterior.idle, height=340
        )
    if 1 < len(posterior.distinct) <= PICTURED_ALIASES:
        many = "rows" if has_columns(posterior) else "aliases"
        caption = f"The chance that two {many} are one entity, in percent. × is impossible."
        pictures[caption] = heatmap.pairs(posterior, grouping=posterior.grouping(), height=460)
    if 1 < len(posterior.distinct) <= PICTURED_ALIASES and scenario.mentions is None:
        caption = "The most probable ways to group them. A pale bar adds up all those above."
        pictures[caption] = ranking(posterior, 6, characters=70)
    return pictures


def _whole(posterior: Posterior, entities: pd.DataFrame) -> dict[str, go.Figure]:
    """The pictures of a file's whole result, by their captions."""
    if posterior.scenario.mentions is None:
        return {}
    caption = "The entities, by size and by doubt. A box counts all its own, and draws the largest."
    pictures = {caption: entity_map(entities, height=280)}
    if found := dealings(posterior):
        caption = (
            "The entities that appear most often with others. The solid part of a bar is the "
            "commonest spelling, which gave the rank beside it before rows were joined."
        )
        pictures[caption] = busiest(found)
    return pictures


def _audit(posterior: Posterior) -> dict[str, Any] | None:
    audit = posterior.scenario.audit
    if audit is None or not audit.answered:
        return None
    return {
        "figures": {name: wording.measured(x) for name, x in posterior.audit().items()},
        "answered": audit.answered,
        "drawn": len(audit.pairs),
        "unseen": auditing.unseen(audit),
        "outdated": "" if auditing.is_current(posterior, audit) else auditing.OUTDATED,
    }


def _rules(posterior: Posterior) -> Iterator[dict[str, Any]]:
    """Each rule, with what the result would be without it."""
    scenario = posterior.scenario
    for rule in scenario.rules:
        changes = None
        if rule.active and rule.kind != PREFER:
            others = scenario.replace(rules=[x for x in scenario.rules if x != rule])
            changes = posterior.changes(resolved_again(posterior, others))
        yield {"rule": rule, "changes": changes}


def _effects(posterior: Posterior) -> Iterator[dict[str, Any]]:
    """What each assumption in use changed or, of many, what they changed together."""
    active = [x for x in posterior.scenario.assumptions if x.active]
    for credited in [[x] for x in active] if len(active) <= CREDITED_ALONE else [active]:
        changes = credit.effect_of(posterior, credited)
        yield {
            "claim": _claim(posterior, credited[0]) if len(credited) == 1 else None,
            "moved": len(changes.pairs),
            "regrouped": wording.regroupings(posterior, changes, LISTED_PAIRS),
            "figure": difference.moves(changes, posterior.label) if len(changes.pairs) else None,
        }


def _cases(posterior: Posterior, doubtful: pd.DataFrame) -> Iterator[dict[str, Any]]:
    """The most doubtful pairs explained. Of a file's, one from each neighbourhood."""
    seen: set[str] = set()
    pairs = (pair for pair in doubtful[["a", "b"]].to_numpy() if not seen & set(pair))
    for _, (a, b) in zip(range(EXPLAINED_PAIRS), pairs, strict=False):
        explanation, picture = posterior.explain(a, b), None
        if posterior.scenario.mentions is not None:
            near = posterior.neighbourhood(a, b)
            seen.update(near.aliases)
            if near.partners:
                height = 30 + 19 * max(len(near.aliases), len(near.partners), 3)
                picture = neighbourhood(posterior, near, selected=(a, b), height=height)
        cells = explanation.cells
        figure = waterfall(explanation, height=215) if explanation.parts else None
        yield {
            "a": a,
            "b": b,
            "why": explanation,
            "partners": wording.first(wording.partners(posterior, explanation), NAMED_PARTNERS),
            "robustness": wording.robustness(review.nearest_flips(posterior.sensitivity(a, b))),
            "waterfall": figure,
            "cells": None if cells.empty else pair_table(cells, [*map(posterior.label, (a, b))]),
            "picture": picture,
        }


def _entity_lists(entities: pd.DataFrame) -> dict[str, pd.DataFrame]:
    if len(entities) <= ALL_ENTITIES:
        return {"All of them, the most doubtful first": entities}
    largest = entities.iloc[LISTED_ENTITIES:].nlargest(LISTED_ENTITIES, "rows")
    return {
        f"The {LISTED_ENTITIES} most doubtful": entities.head(LISTED_ENTITIES),
        f"The {LISTED_ENTITIES} largest of the rest": largest,
    }


def _truth(posterior: Posterior) -> dict[str, Any] | None:
    if (scores := truth.truth_scores(posterior)) is None:
        return None
    tables = truth.reliabilities(posterior)
    errors = {name: calibration_error(table) for name, table in tables.items()}
    return {"scores": scores, "errors": errors, "figure": reliability(tables) if tables else None}
