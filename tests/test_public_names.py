"""What programs may rely on: the names that the manual shows, and the fields of what they return.

Lines may be added to public_names.txt, but none may go or change.
"""

import dataclasses
import inspect
import re
from pathlib import Path

import typer

import erviz
from erviz.cli.main import cli

ROOT = Path(__file__).parents[1]
PINNED = set(Path(__file__).with_name("public_names.txt").read_text("utf-8").splitlines())


def documented():
    """The words in the manual's code, less those in its shell commands and tables of data."""
    pages = "".join(
        page.read_text("utf-8") for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]
    )
    code = re.findall(r"```python(.*?)```|```.*?```|`([^`]+)`", pages, re.DOTALL)
    return {word for block, span in code for word in re.findall(r"\w+", block + span)}


def arguments(name, function):
    """One line for a function, and one for each argument with its place and default."""
    yield name
    given = [p for p in inspect.signature(function).parameters.values() if p.name != "self"]
    for place, parameter in enumerate(given):
        if not parameter.name.startswith("_"):
            where = "keyword" if parameter.kind == parameter.KEYWORD_ONLY else place
            plain = isinstance(parameter.default, str | int | float | tuple | None)
            default = f"={parameter.default!r}" if plain else ""
            yield f"{name}({where}: {parameter.name}{default})"


def members(kind, is_wanted):
    fields = [f.name for f in dataclasses.fields(kind)] if dataclasses.is_dataclass(kind) else []
    for name in {*filter(is_wanted, vars(kind)), *fields, *getattr(kind, "_fields", ())}:
        member, whole = getattr(kind, name, None), f"{kind.__name__}.{name}"
        if not name.startswith("_"):
            is_call = inspect.isfunction(member) or inspect.ismethod(member)
            yield from arguments(whole, member) if is_call else [whole]


def returned_types():
    posterior = erviz.resolve(erviz.example())
    dendrogram = erviz.agglomerate(posterior.scenario)
    results = [
        posterior.explain("6", "8"),
        posterior.changes(posterior),
        posterior.neighbourhood("6"),
        posterior.parameters,
        posterior.scenario.transactions[0],
        erviz.score(posterior.best(), posterior.best()),
        dendrogram,
        dendrogram.merges[0],
        dendrogram.cuts()[0],
        erviz.read_names(["Ann Oake"]),
        erviz.fit_phylogeny(["Ann Oake"]).align("Ann", "Anne"),
    ]
    return map(type, results)


def flags(name, command):
    yield name
    for parameter in command.params:
        yield from (f"{name} {flag}" for flag in parameter.opts if flag.startswith("-"))
    for word, below in getattr(command, "commands", {}).items():
        yield from flags(f"{name} {word}", below)


def offered(is_wanted):
    for module in (erviz, erviz.plot):
        for name in filter(is_wanted, set(module.__all__) - {"plot"}):
            value, whole = getattr(module, name), f"{module.__name__}.{name}"
            yield from [whole] if value is erviz.InputError else arguments(whole, value)
            if inspect.isclass(value):
                yield from members(value, is_wanted)
    for kind in returned_types():
        yield from members(kind, is_wanted)
    yield from flags("$ erviz", typer.main.get_command(cli))


def test_every_pinned_name_argument_and_flag_is_still_offered():
    assert sorted(PINNED - {*offered(bool)}) == []


def test_every_name_that_the_manual_shows_is_pinned():
    assert sorted({*offered(documented().__contains__)} - PINNED) == []
