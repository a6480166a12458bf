"""How names arise: new from the language model, or from another name through the transducer."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from erviz.data import InputError, Progress, silent
from erviz.text.normalise import clean
from erviz.text.transducer.language_model import LanguageModel
from erviz.text.transducer.model_text import Letter, folded_letters, folded_text, raw_letters
from erviz.text.transducer.mutation_model import Counts, Transducer
from erviz.text.transducer.texts import SPACE, Texts, pack_plain, pack_words

MODELS = ("extended", "paper")
_ONE_WORD = 0.1  # the chance that a new name has a single word
_ANOTHER_WORD = 0.4  # and of each word after the second


def letters(name: str, kind: str) -> list[Letter]:
    """A name as the model of this `kind` reads it."""
    return raw_letters(name) if kind == "paper" else folded_letters(name)


def modelled_text(name: str, kind: str) -> str:
    """Names with the same modelled text are one type. A blank name's is a lone space."""
    return clean(name) + " " if kind == "paper" else folded_text(name)


def check_kind(kind: str) -> None:
    if kind not in MODELS:
        raise InputError(f"There is no model {kind!r}. Choose {' or '.join(MODELS)}.")


@dataclass(frozen=True, eq=False)
class NameModel:
    """p(y | ◇) = P(number of words) ∏ q, and p(y | x)."""

    language: LanguageModel
    transducer: Transducer

    @classmethod
    def start(cls, texts: Sequence[str], kind: str) -> "NameModel":
        """The language model of these texts, with a transducer at its start values."""
        return cls(LanguageModel(texts, with_lexicon=kind != "paper"), Transducer(kind))

    @property
    def kind(self) -> str:
        return self.transducer.model

    def trained(self, counts: Counts) -> "NameModel":
        """The M-step."""
        return replace(self, transducer=Transducer(self.kind, counts))

    def pack(self, texts: Sequence[str]) -> Texts:
        root = self.language.conditionals(texts)
        if self.kind == "paper":
            return pack_plain(texts, root, self.language.conditionals(texts, history=0))
        return pack_words(texts, root)

    def log_odds(
        self, texts: Texts, parents: np.ndarray, children: np.ndarray, progress: Progress = silent
    ) -> np.ndarray:
        """ln p(child | parent) - ln p(child | ◇) for each pair."""
        ratios = self.transducer.log_ratios(texts, parents, children, progress)
        return ratios - _log_length(texts)[children]


def log_new(texts: Texts) -> np.ndarray:
    """ln p(y | ◇) for each text."""
    return np.add.reduceat(np.log(texts.root), texts.starts[:-1]) + _log_length(texts)


def _log_length(texts: Texts) -> np.ndarray:
    words = np.add.reduceat(texts.codes == SPACE, texts.starts[:-1], dtype=int)
    several = np.log((1 - _ONE_WORD) * (1 - _ANOTHER_WORD)) + (words - 2) * np.log(_ANOTHER_WORD)
    return np.where(words == 1, np.log(_ONE_WORD), several)
