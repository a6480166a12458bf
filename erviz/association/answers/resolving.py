"""From a scenario to its posterior."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from erviz.association.answers.judging import judge
from erviz.association.answers.posterior import Pairs, Posterior, assumed
from erviz.association.answers.steadiness import steadied
from erviz.association.answers.unused import unused_options
from erviz.association.inference.solver import Build, Solver
from erviz.association.learning.fitting import Fitted, prepare
from erviz.association.model.constraints import Conflict
from erviz.columns.reading import TableReading
from erviz.data import Progress, Scenario, silent
from erviz.data.cluster_ids import NO_ID
from erviz.data.progress import part
from erviz.io.scenarios import read_scenario
from erviz.io.source import Notify, warn
from erviz.io.tables.reader import TableSource
from erviz.parallel.tasks import on_workers
from erviz.upkeep.answers import Answers, read_answers
from erviz.upkeep.finding import Judge
from erviz.upkeep.households import check_households
from erviz.upkeep.previous import Previous, following, opened
from erviz.upkeep.rules import Headers, with_rules


def resolve(
    scenario: Scenario | TableSource | Sequence[TableSource],
    *,
    sigma: float | None = None,
    concentration: float | None = None,
    discount: float | None = None,
    mean_degree: float | None = None,
    prior: str | None = None,
    network: str | None = None,
    objects: int | None = None,
    edge_probability: float | None = None,
    rate: float | None = None,
    newcomers: float | None = None,
    namesakes: bool | None = None,
    population: float | None = None,
    method: str | None = None,
    effort: float | None = None,
    seed: int | None = None,
    same: Pairs = (),
    different: Pairs = (),
    same_if: Headers = (),
    different_if: Headers = (),
    households: bool = False,
    progress: Progress = silent,
    relearn: bool = False,
    workers: int | None = None,
    scheduler: str | None = None,
    previous: Previous | None = None,
    answers: TableSource | Sequence[TableSource] | None = None,
    notify: Notify = warn,
) -> Posterior:
    """Weigh the ways of grouping aliases into entities.

    Follows Ferry, Lo and Seaquist, with positions, names or every column of a table as the
    evidence. Two aliases that share a transaction or a group are never grouped. A parameter
    left as None takes the scenario's value, and one that does not apply is named in `warnings`.

    Parameters
    ----------
    scenario
        A scenario, or whatever `read_scenario` takes, which is then read with no options.
    sigma
        σ in Eq. (14): how far an alias strays from its object.
    concentration
        θ in Eq. (4). Larger means more aliases for each object.
    discount
        Above 0, aliases follow a Pitman–Yor process in place of the paper's Dirichlet process.
    mean_degree
        δ in Eq. (11): how many partners an object is expected to have.
    prior
        Where objects lie: "gaussian", Eq. (14), or "uniform", Eq. (15).
    network
        "paper", Eq. (13); "exact", Eq. (10); "known", Eq. (9); "degree-corrected", under which a
        shared hub says little; or "none". Positions default to the first, tables to the fourth.
    objects, edge_probability, rate
        n, p and λ, which "known" needs.
    newcomers
        α of the degree-corrected term: how readily an alias is taken for a new entity.
    namesakes
        False assumes, as the paper does, that one spelling is one entity. Otherwise equal spellings
        are evidence, weighed by their rarity and by whom they appear with.
    population
        How many people the namesakes were drawn from. By default it is estimated.
    method
        "exact" enumerates, "sampled" runs four chains, and "auto" enumerates where it can.
    effort
        Multiplies the length of a sampled run.
    same, different
        Pairs of aliases, spellings or record ids, assumed on top of the scenario's assumptions.
    same_if, different_if
        Headers. Rows with one value of the first are one entity, and no entity holds two values of
        the second, which wins a conflict. An assumption about two rows overrules both.
    households
        Add `household` to the table. See `Posterior.households`.
    progress
        Called with the share done and the stage's name. Raise from it to cancel.
    relearn
        Learn the columns' rates again, with the assumptions as known answers. Otherwise the
        scenario's saved rates are used, if it has any, and assumptions only condition them.
    workers, scheduler
        How many of this machine's cores share the work on a table, by default all; and the
        address of a Dask scheduler, whose workers then compare the columns and solve the blocks.
        The result is the same.
    previous
        An earlier result table, whose ids `cluster` then keeps; see `Posterior.id_changes`.
        A saved session also brings its assumptions, parameters and learnt rates.
    answers
        One or more filled review sheets. They become assumptions, in place of the scenario's about
        the same pairs, and the rates are learnt again.
    notify
        Called with a sentence for whatever no longer matches, or is skipped. The default warns.

    Raises
    ------
    InputError
        If a parameter is out of range, or the assumptions conflict.

    Examples
    --------
    >>> import erviz
    >>> resolve(erviz.example()).best().clusters
    (('1',), ('2', '9'), ('3',), ('4', '5'), ('6', '7', '8'))
    """
    if not isinstance(scenario, Scenario):
        scenario = read_scenario(scenario, notify=notify, progress=part(progress, 0, 0))
    scenario = with_rules(scenario, same_if, different_if)
    scenario = scenario.replace(households=True) if households else scenario
    if previous is not None:
        previous = opened(previous)
        if isinstance(previous, Scenario) and previous.ids is None:
            previous = resolve(previous).session()
        scenario = following(scenario, previous, judging, notify)
    given = {
        "sigma": sigma,
        "concentration": concentration,
        "discount": discount,
        "mean_degree": mean_degree,
        "prior": prior,
        "network": network,
        "objects": objects,
        "edge_probability": edge_probability,
        "rate": rate,
        "newcomers": newcomers,
        "namesakes": namesakes,
        "population": population,
        "method": method,
        "effort": effort,
        "seed": seed,
    }
    parameters = scenario.parameters.updated(**given)
    sheets = answers if isinstance(answers, list | tuple) else [answers] * (answers is not None)
    answered = read_answers(sheets, scenario, notify, judging(scenario))
    answered.check()
    scenario = answered.replacing(scenario, notify).replace(parameters=parameters)
    assumptions = scenario.assumptions
    assumptions += tuple(x for x in assumed(same, different) if x not in assumptions)
    if answered.places and _lacks_ids(scenario):  # learning again would renumber every entity
        first = scenario.replace(assumptions=assumptions)
        with on_workers(workers, scheduler):
            scenario = _resolved(first, False, part(progress, 0, 0.4)).session()
        progress = part(progress, 0.4, 1)
    assumptions += tuple(x for x in answered.places if x not in assumptions)
    relearn = relearn or bool(answered.places)
    with on_workers(workers, scheduler), _naming_rows(answered):
        posterior = _resolved(scenario.replace(assumptions=assumptions), relearn, progress)
    is_bundled = bool(posterior._fitted and posterior._fitted.bundles)
    unused = unused_options(posterior._solver.problem, is_bundled, given)
    return replace(posterior, _unused=tuple(unused))


def resolved_again(
    earlier: Posterior, scenario: Scenario, progress: Progress = silent
) -> Posterior:
    """The posterior of the earlier one's table and rates, under other settings or rules.

    The columns are not read, compared or learnt from again, unless a setting bears on them.
    """
    was, reading, fitted = earlier.scenario, earlier._reading, earlier._fitted
    changed = {k for k, x in vars(was.parameters).items() if x != getattr(scenario.parameters, k)}
    with on_workers(None, None):
        if fitted and reading and changed.isdisjoint(("network", "namesakes", "population")):
            return _solved(scenario, fitted.builder(scenario, reading), reading, fitted, progress)
        return _resolved(scenario, False, progress)


def resolved_as_read(scenario: Scenario, reading: TableReading) -> Posterior:
    """The posterior of rows whose fields have been read already."""
    return _solved(scenario, *prepare(scenario, False, silent, reading), silent)


def _resolved(scenario: Scenario, relearn: bool, progress: Progress) -> Posterior:
    build, reading, fitted = prepare(scenario, relearn, part(progress, 0, 0.6))
    return _solved(scenario, build, reading, fitted, part(progress, 0.6 if fitted else 0, 1))


def _solved(
    scenario: Scenario,
    build: Build,
    reading: TableReading | None,
    fitted: Fitted | None,
    progress: Progress,
) -> Posterior:
    if scenario.households:
        check_households(reading)
    built = 0.1 if fitted else 0.0
    solver = Solver(build, part(progress, 0, built))
    solution = solver.solve(scenario.assumptions, part(progress, built, 1))
    if fitted:
        scenario = scenario.replace(learnt=fitted.learnt)
    return Posterior(scenario, solver, steadied(solution, scenario), reading, fitted)


def judging(scenario: Scenario) -> Judge | None:
    """The model's part in finding earlier rows among this scenario's."""
    return judge(resolve, scenario)


def _lacks_ids(scenario: Scenario) -> bool:
    """Whether these are records, of which some have not been given an id yet."""
    columns = scenario.mentions and scenario.mentions.columns
    if not columns or len(columns.evidence) <= len(columns.name):
        return False
    return scenario.ids is None or bool((scenario.ids.clusters == NO_ID).any())


@contextmanager
def _naming_rows(answers: Answers) -> Iterator[None]:
    """Say which rows of a review sheet are behind a conflict."""
    try:
        yield
    except Conflict as conflict:
        if places := answers.where(conflict.assumptions):
            raise Conflict(f"{places}: {conflict}", conflict.assumptions) from None
        raise
