"""Frozen, validated values that the rest of erviz passes around. Nothing here does I/O."""

from erviz.data.assumption import Assumption
from erviz.data.errors import Advice, InputError
from erviz.data.mentions import Columns, Mentions
from erviz.data.name_list import NameList
from erviz.data.parameters import Parameters
from erviz.data.partition import Partition, natural_key
from erviz.data.progress import Progress, silent
from erviz.data.scenario import Scenario, Transaction
from erviz.data.world import World

__all__ = [
    "Advice",
    "Assumption",
    "Columns",
    "InputError",
    "Mentions",
    "NameList",
    "Parameters",
    "Partition",
    "Progress",
    "Scenario",
    "Transaction",
    "World",
    "natural_key",
    "silent",
]
