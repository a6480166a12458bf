"""Versioned JSON within the limits. Scenario files, links and saved models share it."""

import json
import re
from collections import Counter
from functools import partial
from typing import Any, NoReturn, TypeVar

import numpy as np
import pydantic

from erviz.data import InputError, limits
from erviz.io.source import FileSource, encoding_of, load, not_text

Schema = TypeVar("Schema", bound=pydantic.BaseModel)

_ESCAPED_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")


def read_json(
    source: FileSource, kind: str, version: int, encoding: str | None = None
) -> dict[str, Any]:
    """The object in a file whose `format_version` is at most `version`.

    `kind` is what messages call the file, such as "scenario file".
    """
    file = load(source)
    cure = f"Check that it is a {kind}, or save a smaller one."
    if file.opening.startswith(b"[" * (limits.JSON_DEPTH + 1)):
        raise _too_deep(file.name, cure)
    _check_size(file.data, cure, file.name)
    encoding = encoding_of(file, encoding)

    def refuse_constant(word: str) -> NoReturn:
        raise InputError(f"{file.name} has {word} for a number. Put a finite number there.")

    def distinct_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        if len(found := dict(pairs)) < len(pairs):
            [(twice, _)] = Counter(key for key, _ in pairs).most_common(1)
            raise InputError(f"{file.name} gives {twice[:40]!r} twice. Keep one of them.")
        return found

    try:
        text = file.data.decode(encoding).lstrip("\ufeff")
        document = json.loads(text, parse_constant=refuse_constant, object_pairs_hook=distinct_keys)
        _check_characters(text, document, file.name)
    except InputError:
        raise
    except UnicodeError:
        raise not_text(file, encoding) from None
    except RecursionError:
        raise _too_deep(file.name, cure) from None
    except json.JSONDecodeError as error:
        raise InputError(
            f"{file.name}, line {error.lineno}, column {error.colno}: this is not valid JSON "
            f"({error.msg}). Mend it there, or save the {kind} again."
        ) from None
    except ValueError:
        raise InputError(f"{file.name} has a number that is far too long. {cure}") from None
    if _depth(document) > limits.JSON_DEPTH:
        raise _too_deep(file.name, cure)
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
    message = {
        "missing": "this is missing",
        "extra_forbidden": "there is no such key",
        "model_type": "it should be an object",
    }.get(fault["type"], fault["msg"].replace("Input", "it"))
    raise InputError(f"{name}: {path}: {message}. Mend it there, or save the file again.")


def _check_size(data: bytes, cure: str, name: str) -> None:
    opened = data.count(b"[") + data.count(b"{")
    limits.enforce(len(data), limits.FILE_BYTES, "bytes", cure, name)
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
