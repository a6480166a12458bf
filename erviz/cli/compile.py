"""`erviz compile`: run small examples, so that every kernel is compiled before it is needed."""

import io

import erviz
from erviz.cli.console import progress_bar, stderr

_MANY_ROWS = 400
_MENTIONS = """name,group_id
Jonas Marsh,1
Bram Veldkamp,1
Julia Marsh,2
Ines Quillfeather,2
J. Marsh,3
"Veldkamp, Bram",3
Ines Quillfether,3
Julia Marsh,4
"""
_RECORDS = """name,birth_date,email,address
Jonas Marsh,1961-04-02,jonas.marsh@example.org,12 Mill Lane
Jonas Marsh,1961-02-04,jonas.marsh@example.org,12 Mill Ln
J. Marsh,,,12 Mill Lane
Julia Marsh,1988-07-19,julia@example.com,12 Mill Lane
Bram Veldkamp,1975-11-30,bveldkamp@example.net,4 Canal Street
"Veldkamp, Bram",1975-11-30,,4 Canal St
Bram Veldkamp,2003-02-14,bram03@example.com,88 Harbour Road
Ines Quillfeather,1990-01-05,ines.q@example.org,7 Orchard Close
Ines Quillfether,1990-01-05,ines.q@example.org,
Ottoline Reed,1954-09-09,oreed@example.net,31 Station Road
"""


def compile_kernels() -> None:
    """Compile all numerical kernels now, so that no later run waits for one.

    Without this, each is compiled on its first use. Either way it happens once an installation.
    """
    # A starting app compiles the first page's kernels itself, so those come last.
    steps = {"name trees": _name_trees, "tables": _tables, "positions": _positions}
    with progress_bar(kernels=False) as progress:
        for done, (subject, step) in enumerate(steps.items()):
            progress(done / len(steps), f"Compiling the kernels for {subject}")
            step()
    stderr.print("The kernels are compiled.")


def _name_trees() -> None:
    names = erviz.read_names(io.StringIO(_MENTIONS))
    for model in ("extended", "paper"):
        phylogeny = erviz.fit_phylogeny(names, model=model, iterations=1)
        phylogeny.attach(["Jonas Marsch"]).align("Jonas Marsh", "J. Marsh")


def _tables() -> None:
    from erviz.association.answers.pair_scores import pair_scores
    from erviz.examples.mentions import authors  # `erviz --help` must not wait for it

    for text in (_RECORDS, _MENTIONS):
        _ask_everything(erviz.read_scenario(io.StringIO(text)), "J. Marsh", "Julia Marsh")
    erviz.resolve(authors())  # so many names with groups are solved in rounds
    # Only a larger table is searched for candidates and solved block by block.
    people = erviz.simulate_records(_MANY_ROWS)
    kinds = {"street": "text", "email": "list"}  # for the kernels that compare texts
    scenario = erviz.read_scenario(people, column=kinds, notify=_unsaid)
    erviz.resolve(scenario, effort=0.01).match(people[:2])
    pair_scores(erviz.resolve(erviz.read_scenario(io.StringIO(_RECORDS))))
    erviz.link(people[::2], people[1::2].rename(columns={"street": "home"}), notify=_unsaid).links()


def _unsaid(note: str) -> None:
    """Notes on the examples are nothing to the user."""


def _positions() -> None:
    _ask_everything(erviz.example(), "6", "8")


def _ask_everything(scenario: "erviz.Scenario", a: str, b: str) -> None:
    for method in ("auto", "sampled"):
        posterior = erviz.resolve(scenario, method=method, effort=0.01)
        posterior.table()
        posterior.probability(posterior.best())
        posterior.explain(a, b)
        posterior.questions(1)
        posterior.given(different=[(a, b)])
