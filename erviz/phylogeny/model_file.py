"""Read a saved phylogeny."""

import numpy as np

from erviz.data import InputError, NameList
from erviz.io.formats.json_file import read_json, validated
from erviz.io.source import FileSource, load
from erviz.phylogeny.forest import Forest, roots_of
from erviz.phylogeny.model_format import EDIT_KINDS, FORMAT_VERSION, ModelFile
from erviz.phylogeny.result import Phylogeny
from erviz.text.normalise import clean
from erviz.text.transducer.moves import Move, Place, State
from erviz.text.transducer.mutation_model import Counts
from erviz.text.transducer.name_model import NameModel, modelled_text
from erviz.text.transducer.start_values import start_moves
from erviz.trees.best_tree import NEW
from erviz.trees.weights import Prior


def read_phylogeny(source: FileSource) -> Phylogeny:
    """Read what `Phylogeny.save` wrote, from a path or a file object.

    Its `table` has one row for each distinct name.

    Raises
    ------
    InputError
        If the file is damaged, of another kind, or from a newer erviz.
    """
    file = load(source)
    document = read_json(file, "phylogeny model", FORMAT_VERSION)
    if document.get("kind") != "phylogeny":
        raise InputError(f"{file.name} is not a phylogeny model. Choose one that erviz saved.")
    saved = validated(ModelFile, document, file.name)
    nodes, rivals = saved.names.frame(), saved.rivals.frame()
    if fault := _fault_in_forest(saved) or _fault_in_moves(saved):
        raise InputError(f"{file.name}: {fault}. Fit the names and save the model again.")

    fitted = nodes.loc[nodes.pop("fitted"), "name"]
    texts = sorted({modelled_text(name, saved.model) for name in fitted})
    model = NameModel.start(texts, saved.model).trained(_counts(saved))
    label = np.array([*saved.names.name, ""], dtype=object)
    nodes["parent"] = label[nodes["parent"]]
    rivals = rivals.assign(name=label[rivals["name"]], parent=label[rivals["parent"]])
    rows = NameList(
        nodes[["name", "count"]].astype(str), tuple(saved.names.name), tuple(saved.names.count)
    )
    forest = Forest(nodes, rivals, saved.approximated, saved.highest_cluster)
    return Phylogeny(rows, forest, model, Prior(saved.alpha, saved.mu), tuple(saved.em_curve))


def _fault_in_forest(saved: ModelFile) -> str:
    names, rivals = saved.names, saved.rivals
    if len(set(names.name)) < len(names.name):
        return "a name is listed twice"
    if not all(map(clean, names.name)):
        return "a name is blank"
    if max(names.parent + rivals.name + rivals.parent) >= len(names.name):
        return "an edge leads to a name that is not listed"
    parents, clusters = np.array(names.parent), np.array(names.cluster)
    roots = roots_of(parents)
    if (parents[roots] != NEW).any():
        return "a name is its own ancestor"
    if (clusters != clusters[roots]).any() or len(set(names.cluster)) != len(set(roots)):
        return "the clusters are not the trees"
    is_head = np.isin(np.arange(len(parents)), rivals.name)
    if not (is_head | (is_head[parents] & (parents != NEW))).all() or not any(names.fitted):
        return "a name's possible parents are missing"
    return ""


def _fault_in_moves(saved: ModelFile) -> str:
    allowed = start_moves(saved.model)
    for place, state, move in set(
        zip(saved.moves.place, saved.moves.state, saved.moves.move, strict=True)
    ):
        try:
            if allowed[Place[place.upper()], State[state.upper()], Move[move.upper()]]:
                continue
        except KeyError:
            pass
        return f"the model has no move {move[:40]!r} from {state[:40]!r} at {place[:40]!r}"
    return ""


def _counts(saved: ModelFile) -> Counts:
    counts, moves, edits = Counts(), saved.moves, saved.edits
    for place, character, state, move, count in zip(*dict(moves).values(), strict=True):
        counts.moves[Place[place.upper()], character, State[state.upper()], Move[move.upper()]] = (
            count
        )
    for kind, given, written, count in zip(*dict(edits).values(), strict=True):
        counts.edits[EDIT_KINDS.index(kind), given, written] = count
    return counts
