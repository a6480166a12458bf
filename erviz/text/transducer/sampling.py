"""Draw strings from the language model and from the transducer."""

import numpy as np

from erviz.text.transducer.automaton import FINAL, SOURCE, START, TARGET, WRITER, compose
from erviz.text.transducer.language_model import LanguageModel
from erviz.text.transducer.moves import SLOTS, Writes
from erviz.text.transducer.name_model import NameModel


def spell_word(language: LanguageModel, text: str, rng: np.random.Generator) -> str:
    """`text` and then characters drawn from q, up to and including a space."""
    while True:
        text += _draw(language, language.next_character(text), rng)
        if text.endswith(" "):
            return text


def mutate(model: NameModel, parent: str, rng: np.random.Generator) -> str:
    """Draw from p(· | parent), a modelled text, by a random walk through its automaton."""
    tables, language = model.transducer.tables, model.language
    graph = compose(model.pack([parent]), 0, tables.moves)
    slots = [ord(character) * (ord(character) < SLOTS) for character in language.alphabet]
    node, child = START, ""
    while node != FINAL:
        arcs = np.flatnonzero(graph.arcs[:, SOURCE] == node)
        kinds = graph.writers[graph.arcs[arcs, WRITER], 0]
        # A new word's two arcs are one move, and the character drawn decides between them.
        weights = graph.weights[arcs] * (kinds != Writes.NEW_SPACE)
        arc = rng.choice(arcs, p=weights / weights.sum())
        writes, given = graph.writers[graph.arcs[arc, WRITER]]
        if writes == Writes.SAME:
            child += chr(given)
        elif writes == Writes.NEW_LETTER:
            child += _draw(language, language.next_character(child), rng)
            arc += child.endswith(" ")
        elif writes != Writes.NOTHING:
            row = writes - Writes.SUBSTITUTE, given * (given < SLOTS)
            fresh = language.next_character(child, with_history=model.kind != "paper")
            child += _draw(language, tables.edits[row][slots] + tables.backoff[row] * fresh, rng)
        node = graph.arcs[arc, TARGET]
    return child


def _draw(language: LanguageModel, weights: np.ndarray, rng: np.random.Generator) -> str:
    return language.alphabet[rng.choice(len(weights), p=weights / weights.sum())]
