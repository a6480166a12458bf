"""A scenario as a token for a URL, so that a link needs nothing stored on the server."""

import base64
import json
import zlib

from erviz.data import InputError, Scenario, limits
from erviz.io.formats.scenario_file import read_scenario_file, scenario_document
from erviz.io.source import File

_CURE = "Share a scenario file instead."


def pack(scenario: Scenario) -> str:
    """The token of a drawn, simulated or built-in scenario. It needs no escaping in a URL."""
    if scenario.uploaded:
        raise InputError(f"Uploaded data never goes into a link. {_CURE}")
    data = json.dumps(scenario_document(scenario), separators=(",", ":"), default=int).encode()
    limits.enforce(len(data), limits.LINK_BYTES, "bytes in a link", _CURE)
    token = base64.urlsafe_b64encode(zlib.compress(data, 9)).decode().rstrip("=")
    limits.enforce(len(token), limits.LINK_CHARACTERS, "characters in a link", _CURE)
    return token


def unpack(token: str) -> Scenario:
    """The scenario that `pack` made this token of."""
    limits.enforce(len(token), limits.LINK_CHARACTERS, "characters in a link", _CURE)
    unpacker = zlib.decompressobj()
    try:
        data = unpacker.decompress(base64.urlsafe_b64decode(token + "=="), limits.LINK_BYTES + 1)
    except (ValueError, zlib.error):
        data = b""
    limits.enforce(len(data), limits.LINK_BYTES, "bytes or more in a link", _CURE)
    if not data or not unpacker.eof:
        raise InputError("The link is cut short or damaged. Copy the whole of it again.")
    return read_scenario_file(File("The link", data), encoding="utf-8")
