"""Versioned JSON within the limits. Scenario files, links and saved models share it."""

import json
import re
from collections import Counter
from functools import partial
from typing import Any, NoReturn, TypeVar

import numpy as np
import pydantic

from erviz.data import InputError, limits
from erviz.io.recognition import opening
from erviz.io.source import FileSource, decoded, load

Schema = TypeVar("Schema", bound=pydantic.BaseModel)

_ESCAPED_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")

# By the start of the parser's message.
_SLIPS = {
    "Expecting ','": "a comma or a closing bracket is missing",
    "Expecting ':'": "a colon is missing",
    "Expecting property": "a key in double quotation marks is missing, or a comma is spare,",
    "Illegal trailing": "a comma is spare",
    "Extra data": "something follows its end",
    "Invalid control": "text has a line break or a tab, or lacks its closing quotation mark,",
    "Invalid": "a backslash is not doubled",
}
_SLIP = "a value is missing, or is text without double quotation marks,"
# By pydantic's type of error, or its first word.
_FAULTS = {
    "missing": "this is missing",
    "extra_forbidden": "there is no such key",
    "model": "it should be an object",
    "dict": "it should be an object",
    "list": "it should be a list",
    "tuple": "it should be a list",
    "string": "it should be text",
    "string_too_long": "it has more than {max_length} characters",
    "string_too_short": "it is blank",
    "int": "it should be a whole number",
    "float": "it should be a number",
    "finite": "it should be a finite number",
    "bool": "it should be true or false",
    "literal": "it should be {expected}",
    "too_short": "it has too few items",
    "too_long": "it has too many items",
    "greater_than": "it should be more than {gt:g}",
    "greater_than_equal": "it should be at least {ge:g}",
    "less_than": "it should be less than {lt:g}",
    "less_than_equal": "it should be at most {le:g}",
    "value_error": "{error}",
}


def read_json(
    source: FileSource, kind: str, version: int, encoding: str | None = None
) -> dict[str, Any]:
    """The object in a file whose `format_version` is at most `version`.

    `kind` is what messages call the file, such as "scenario file".
    """
    file = load(source)
    cure = f"Check that it is a {kind}, or save a smaller one."
    if opening(file.data).startswith(b"[" * (limits.JSON_DEPTH + 1)):
        raise _too_deep(file.name, cure)
    _check_size(file.data, cure, file.name)
    if not file.is_text or b"{" not in opening(file.data):
        raise InputError(
            f"{file.name} is not a {kind}, which is JSON. Choose one that erviz saved."
        )
    text, _ = decoded(file, encoding)

    def refuse_constant(word: str) -> NoReturn:
        raise InputError(f"{file.name} has {word} for a number. Put a finite number there.")

    def distinct_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        if len(found := dict(pairs)) < len(pairs):
            [(twice, _)] = Counter(key for key, _ in pairs).most_common(1)
            raise InputError(f"{file.name} gives {twice[:40]!r} twice. Keep one of them.")
        return found

    try:
        document = json.loads(text, parse_constant=refuse_constant, object_pairs_hook=distinct_keys)
        _check_characters(text, document, file.name)
    except InputError:
        raise
    except RecursionError:
        raise _too_deep(file.name, cure) from None
    except json.JSONDecodeError as error:
        raise _not_json(error, file.name, kind) from None
    except ValueError:
        raise InputError(f"{file.name} has a number that is far too long. {cure}") from None
    if _depth(document) > limits.JSON_DEPTH:
        raise _too_deep(file.name, cure)
    _check_kind(document, file.name, kind)
    _check_version(document, file.name, kind, version)
    return document


def json_bytes(document: dict[str, Any], kind: str) -> bytes:
    """A file that `read_json` is sure to open, with each item of a top-level list on its own line.

    It is ASCII, with other characters escaped, so that its encoding cannot be mistaken.
    """
    compact = partial(json.dumps, default=np.generic.item)
    entries = []
    for key, value in document.items():
        if value and isinstance(value, list):
            entries.append(f'  "{key}": [\n    ' + ",\n    ".join(map(compact, value)) + "\n  ]")
        else:
            entries.append(f'  "{key}": {compact(value)}')
    text = "{\n" + ",\n".join(entries) + "\n}\n"
    data, name = text.encode(), f"The {kind}"
    _check_size(data, "It could not be opened again. Use fewer rows or columns.", name)
    _check_characters(text, document, name)
    return data


def validated(schema: type[Schema], document: dict[str, Any], name: str) -> Schema:
    """The document as a pydantic model, or an InputError that gives the path to its first fault."""
    try:
        return schema.model_validate(document)
    except pydantic.ValidationError as error:
        fault = error.errors(include_url=False)[0]
    path = ", ".join(f"item {p + 1}" if isinstance(p, int) else p[:40] for p in fault["loc"])
    found = fault["input"]
    simple = isinstance(found, str | int | float | None) and fault["type"] != "extra_forbidden"
    shown = f" ({json.dumps(found, ensure_ascii=False)[:40]})" if simple else ""
    wording = _FAULTS.get(fault["type"]) or _FAULTS.get(fault["type"].partition("_")[0])
    message = (wording or "this does not belong here").format_map(fault.get("ctx", {}))
    raise InputError(
        f"{name}: {path}{shown}: {message}. If the file was edited, undo that; "
        "otherwise save it again."
    )


def _not_json(error: json.JSONDecodeError, name: str, kind: str) -> InputError:
    rest = error.doc[error.pos :].rstrip()
    in_text = error.msg.startswith(("Unterminated", "Invalid \\u")) and '"' not in rest[1:]
    if error.msg != "Extra data" and (in_text or re.fullmatch(r"[\w.+-]{0,5}", rest)):
        return InputError(
            f"{name} is cut short: it ends on line {error.lineno}, in the middle of the {kind}. "
            "Copy or download the whole of it, or save it again."
        )
    if rest.startswith(("//", "/*", "#", "```")):
        fault = "there is a comment or a Markdown fence"
    else:
        fault = next((text for start, text in _SLIPS.items() if error.msg.startswith(start)), _SLIP)
    return InputError(
        f"{name}, line {error.lineno}, column {error.colno}: this is not valid JSON, since {fault} "
        f"at {rest[:20]!r}. Mend it there, or save the {kind} again."
    )


def _check_kind(document: Any, name: str, kind: str) -> None:
    """Say what a file is for, if it is one that erviz saved for something else."""
    if not isinstance(document, dict):
        return
    if document.get("kind") == "phylogeny":
        found, use = (
            "phylogeny model",
            "Open it with erviz phylogeny, or on the page of name trees.",
        )
    elif document.keys() & {"aliases", "mentions"} and "format_version" in document:
        found, use = "scenario file", "Open it with erviz resolve, or on the page that saved it."
    else:
        return
    if found != kind:
        raise InputError(f"{name} is a {found}, not a {kind}. {use}")


def _check_size(data: bytes, cure: str, name: str) -> None:
    limits.enforce(len(data), limits.JSON_BYTES, "bytes", cure, name)
    opened = data.count(b"[") + data.count(b"{")
    limits.enforce(opened, limits.JSON_CONTAINERS, "lists and objects", cure, name)
    limits.enforce(data.count(b","), limits.JSON_VALUES, "values", cure, name)


def _check_characters(text: str, document: Any, name: str) -> None:
    """JSON can escape half of a surrogate pair, which no table or page can then hold."""
    try:
        if _ESCAPED_SURROGATE.search(text):
            json.dumps(document, ensure_ascii=False, default=str).encode()
    except UnicodeEncodeError as error:
        half = error.object[error.start]
        raise InputError(f"{name} holds {half!a}, which is not text. Remove it.") from None


def _check_version(document: Any, name: str, kind: str, version: int) -> None:
    found = document.get("format_version") if isinstance(document, dict) else None
    if type(found) not in (int, float) or found is None or found < 1 or found % 1:
        raise InputError(
            f"{name} is not a {kind}: it has no whole format_version. Choose one that erviz saved."
        )
    if found > version:
        raise InputError(
            f"{name} has format_version {str(found)[:20]}, and this erviz reads up to {version}. "
            "Install a newer erviz."
        )


def _depth(document: Any) -> int:
    depth, level = 0, [document]
    while level := [value for value in level if isinstance(value, dict | list)]:
        depth += 1
        level = [v for value in level for v in (value.values() if type(value) is dict else value)]
    return depth


def _too_deep(name: str, cure: str) -> InputError:
    return InputError(f"{name} is nested past the limit of {limits.JSON_DEPTH} levels. {cure}")
