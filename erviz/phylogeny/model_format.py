"""The layout of a saved phylogeny: versioned JSON, with one list for each column of a table.

The language model is not stored, since it is only the counts of the fitted names' n-grams.
Moves, places and states go by name, so that a later release can add to them.
"""

from typing import Annotated, Literal

import numpy as np
import pandas as pd
from pydantic import BaseModel, Field, model_validator

from erviz.data import limits
from erviz.io.formats.json_file import json_bytes
from erviz.phylogeny.forest import Forest
from erviz.text.transducer.moves import SLOTS, Move, Place, State
from erviz.text.transducer.name_model import NameModel, modelled_text
from erviz.trees.weights import Prior

FORMAT_VERSION = 1
EDIT_KINDS = ("substitute", "insert")

Index = Annotated[int, Field(ge=0)]
Parent = Annotated[int, Field(ge=-1)]  # an index into the names; -1 is ◇
Probability = Annotated[float, Field(ge=0, le=1)]
Count = Annotated[float, Field(ge=0, le=1e15)]
Slot = Annotated[int, Field(ge=0, lt=SLOTS)]  # a code point; 0 stands for all past Latin-1


class ColumnLists(BaseModel):
    @model_validator(mode="after")
    def _rectangular(self) -> "ColumnLists":
        if len({len(column) for _, column in self}) > 1:
            raise ValueError("its lists differ in length")
        return self

    def frame(self) -> pd.DataFrame:
        return pd.DataFrame(dict(self))


class NameColumns(ColumnLists):
    name: list[Annotated[str, Field(max_length=limits.NAME_CHARACTERS, min_length=1)]] = Field(
        min_length=1
    )
    count: list[Annotated[int, Field(ge=0, le=10**18)]]
    cluster: list[Annotated[int, Field(ge=1, le=10**9)]]
    parent: list[Parent]
    parent_probability: list[Probability]
    fitted: list[bool]  # False for a name attached later


class RivalColumns(ColumnLists):
    name: list[Index]
    parent: list[Parent]
    probability: list[Probability]


class MoveColumns(ColumnLists):
    place: list[str]
    character: list[Slot]
    state: list[str]
    move: list[str]
    count: list[Count]


class EditColumns(ColumnLists):
    kind: list[Literal["substitute", "insert"]]
    given: list[Slot]
    written: list[Slot]
    count: list[Count]


class ModelFile(BaseModel):
    format_version: int
    kind: Literal["phylogeny"]
    model: Literal["extended", "paper"]
    alpha: float = Field(ge=1e-12, le=1e12)
    mu: float = Field(ge=1e-12, le=1)
    approximated: Index
    highest_cluster: int = Field(0, ge=0, le=10**9)  # blank rows take numbers too
    em_curve: list[float]
    names: NameColumns
    rivals: RivalColumns
    moves: MoveColumns
    edits: EditColumns


def model_bytes(forest: Forest, model: NameModel, prior: Prior, curve: tuple[float, ...]) -> bytes:
    nodes, rivals, counts = forest.nodes, forest.rivals, model.transducer.counts
    index = pd.Index(nodes["name"]).get_indexer
    names = nodes.assign(
        parent=index(nodes["parent"]),
        fitted=[modelled_text(name, model.kind) in model.language.texts for name in nodes["name"]],
    )
    places, characters, states, moves = made = np.nonzero(counts.moves)
    kinds, given, written = edited = np.nonzero(counts.edits)
    document = {
        "format_version": FORMAT_VERSION,
        "kind": "phylogeny",
        "model": model.kind,
        "alpha": prior.alpha,
        "mu": prior.mu,
        "approximated": forest.approximated,
        "highest_cluster": forest.highest,
        "em_curve": curve,
        "names": names.to_dict("list"),
        "rivals": rivals.assign(name=index(rivals["name"]), parent=index(rivals["parent"])).to_dict(
            "list"
        ),
        "moves": {
            "place": [Place(place).name.lower() for place in places.tolist()],
            "character": characters.tolist(),
            "state": [State(state).name.lower() for state in states.tolist()],
            "move": [Move(move).name.lower() for move in moves.tolist()],
            "count": counts.moves[made].tolist(),
        },
        "edits": {
            "kind": [EDIT_KINDS[kind] for kind in kinds],
            "given": given.tolist(),
            "written": written.tolist(),
            "count": counts.edits[edited].tolist(),
        },
    }
    return json_bytes(document, "phylogeny model")
