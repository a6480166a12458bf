"""A result as one HTML file that needs nothing else."""

from collections.abc import Iterator
from dataclasses import fields
from itertools import count
from typing import Any

import pandas as pd
import plotly.graph_objects as go
from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup
from plotly.offline import get_plotlyjs

from erviz.association.results import review
from erviz.association.results.explanation import DEFINITION
from erviz.association.results.posterior import Posterior
from erviz.data import Assumption
from erviz.data.version import VERSION
from erviz.evaluation import truth
from erviz.evaluation.metrics import calibration_error
from erviz.plot import difference, heatmap, style, wording
from erviz.plot.entity_counts import entity_counts
from erviz.plot.explanation import waterfall
from erviz.plot.neighbourhood import neighbourhood
from erviz.plot.network import network
from erviz.plot.ranking import ranking
from erviz.plot.reliability import reliability

ALL_ENTITIES = 1_000  # up to this many are listed in full
LISTED_ENTITIES = 150  # past that, so many of the most doubtful, and of the largest
MOST_SPELLINGS = 30
LISTED_PAIRS = 25
EXPLAINED_PAIRS = 3
NAMED_PARTNERS = 4
QUESTIONS = 5
PICTURED_ALIASES = 40
LISTED_ALIASES = 60
WIDTH = 680  # pixels, which fit A4 and Letter


def html_report(posterior: Posterior) -> str:
    """Write the inputs, parameters, assumptions, results and doubtful cases as a web page.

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
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "chart": chart,
        "percent": style.percent,
        "number": "{:,}".format,
        "label": posterior.label,
    }
    entities, doubtful = posterior.entities(), review.doubtful_pairs(posterior)
    return environment.get_template("report.html").render(
        version=VERSION,
        plotly=Markup(get_plotlyjs()),
        posterior=posterior,
        scenario=posterior.scenario,
        overview=review.overview(posterior, entities),
        pictures=_pictures(posterior),
        inputs=dict(_inputs(posterior)),
        parameters=dict(_parameters(posterior)),
        assumptions=[(x, _claim(posterior, x)) for x in posterior.scenario.assumptions],
        effect=_effect(posterior),
        doubtful=doubtful,
        listed_pairs=LISTED_PAIRS,
        cases=list(_cases(posterior, doubtful)),
        wording=wording,
        definition=f"{wording.ALIAS_PRIOR} {DEFINITION}",
        questions=posterior.questions(QUESTIONS),
        entity_lists=_entity_lists(entities),
        most_spellings=MOST_SPELLINGS,
        listed_aliases=LISTED_ALIASES,
        truth=_truth(posterior),
    )


def _inputs(posterior: Posterior) -> Iterator[tuple[str, str]]:
    scenario, mentions = posterior.scenario, posterior.scenario.mentions
    if mentions is None:
        yield "Evidence", f"Positions with {scenario.positions.shape[1]} coordinates"
        yield "Aliases", f"{len(scenario.aliases):,}"
        total = sum(link.times for link in scenario.transactions)
        yield "Transactions", f"{total:,}, between {len(scenario.transactions):,} pairs"
        return
    columns = mentions.columns
    yield "Rows", f"{len(mentions.table):,}, with {len(scenario.aliases):,} spellings"
    roles = {
        "Names": columns.name,
        "Transactions": columns.ends,
        "Groups": (columns.group,),
        "Record ids": (columns.record,),
        "Counts": (columns.count,),
        "Truth, for scoring only": (columns.entity,),
    }
    used = {header for headers in roles.values() for header in headers}
    roles["Not used as evidence"] = tuple(h for h in mentions.table if h not in used)
    for role, headers in roles.items():
        if any(headers):
            yield role, ", ".join(f"“{header}”" for header in headers)


def _parameters(posterior: Posterior) -> Iterator[tuple[str, str]]:
    """Those that bear on this result."""
    used, given = posterior.parameters, posterior.scenario.parameters
    names = posterior.scenario.mentions is not None
    bears = {
        **dict.fromkeys(["sigma", "prior"], not names),
        **dict.fromkeys(["objects", "edge_probability", "rate"], used.network == "known"),
        **dict.fromkeys(["effort", "seed"], not posterior.exact),
        "mean_degree": used.network in ("paper", "exact"),
        "newcomers": used.network == "degree-corrected",
        "namesakes": names,
        "population": used.namesakes,
    }
    for name in (field.name for field in fields(used)):
        if bears.get(name, True) and (value := getattr(used, name)) is not None:
            chosen = " (chosen by erviz)" * (getattr(given, name) is None)
            yield wording.PARAMETERS.get(name, name), wording.value(value) + chosen


def _claim(posterior: Posterior, assumption: Assumption) -> str:
    if posterior.knows(assumption.a) and posterior.knows(assumption.b):
        return wording.claim(assumption, lambda alias: wording.named(posterior, alias))
    return wording.claim(assumption, str) + " (matches no row)"


def _pictures(posterior: Posterior) -> dict[str, go.Figure]:
    """Figures by their captions."""
    scenario = posterior.scenario
    pictures = {"The probability of each number of entities.": entity_counts(posterior)}
    if scenario.mentions is None and scenario.aliases:
        caption = "The aliases and their transactions. Outlines show the reported grouping."
        leading = style.leading_grouping(posterior)
        pictures[caption] = network(
            scenario, posterior.grouping(), reference=leading, idle=posterior.idle, height=340
        )
    if 1 < len(posterior.distinct) <= PICTURED_ALIASES:
        caption = "The chance that two aliases are one entity, in percent. × is impossible."
        pictures[caption] = heatmap.pairs(posterior, grouping=posterior.grouping(), height=460)
        caption = "The most probable groupings. A pale bar adds up all those above."
        pictures[caption] = ranking(posterior, 6, characters=70)
    return pictures


def _effect(posterior: Posterior) -> dict[str, Any] | None:
    """What the assumptions changed, against the result with none."""
    if not any(assumption.active for assumption in posterior.scenario.assumptions):
        return None
    changes = posterior.changes(posterior.assuming(()))
    figure = difference.moves(changes, posterior.label) if len(changes.pairs) else None
    regrouped = wording.regroupings(posterior, changes, LISTED_PAIRS)
    return {"moved": len(changes.pairs), "regrouped": regrouped, "figure": figure}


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
        figure = waterfall(explanation, height=215) if explanation.parts else None
        yield {
            "a": a,
            "b": b,
            "why": explanation,
            "partners": wording.first(wording.partners(posterior, explanation), NAMED_PARTNERS),
            "robustness": wording.robustness(review.nearest_flips(posterior.sensitivity(a, b))),
            "waterfall": figure,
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
