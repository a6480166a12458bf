"""What programs may rely on. Lines may be added to public_names.txt, but none may go or change."""

import dataclasses
import inspect
from pathlib import Path

import typer

import erviz
from erviz.cli.main import cli

PINNED = Path(__file__).with_name("public_names.txt")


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


def members(kind):
    fields = dataclasses.fields(kind) if dataclasses.is_dataclass(kind) else ()
    for name in {*vars(kind), *(field.name for field in fields)}:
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


def offered():
    for module in (erviz, erviz.plot):
        for name in set(module.__all__) - {"plot"}:
            value, whole = getattr(module, name), f"{module.__name__}.{name}"
            yield from [whole] if value is erviz.InputError else arguments(whole, value)
            if inspect.isclass(value):
                yield from members(value)
    for kind in returned_types():
        yield from members(kind)
    yield from flags("$ erviz", typer.main.get_command(cli))


def test_the_public_names_arguments_and_flags_are_those_pinned():
    assert sorted(offered()) == PINNED.read_text("utf-8").splitlines()
