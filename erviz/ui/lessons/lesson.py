"""What a lesson is made of. Its controls have few values, so all visitors can share its screens."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, TypeVar

import plotly.graph_objects as go
import streamlit as st

from erviz.data import NameList, Partition, Scenario

Function = TypeVar("Function", bound=Callable[..., Any])


@dataclass(frozen=True)
class Control:
    """A slider or a row of buttons. `options` maps each value to its caption."""

    name: str
    label: str
    options: Mapping[Any, str]
    default: Any
    kind: Literal["slider", "buttons"] = "slider"
    plays: bool = False  # has a Play button, which steps through the options
    spoilers: Sequence[Any] = ()  # options kept back until the reveal
    when: tuple[str, Any] | None = None  # shown only while that control has that value


@dataclass(frozen=True)
class Quiz:
    """A question, its options, the index of the right one, and why."""

    question: str
    options: tuple[str, ...]
    right: int
    answer: str


@dataclass(frozen=True)
class Screen:
    """A lesson at one position of its controls. `caption` says in words what the figure shows."""

    intro: str
    figure: go.Figure
    caption: str
    quiz: Quiz
    subject: Scenario | NameList | None  # what "Open in the explorer" opens, if anything,
    cut: tuple[Partition, float] | None = None  # and the dendrogram's grouping and α to show there


@dataclass(frozen=True)
class Lesson:
    """`screen` takes `revealed`, `_progress`, and each control that is showing, by name."""

    short: str
    title: str
    controls: tuple[Control, ...]
    screen: Callable[..., Screen]
    mathematics: str
    page: str = "associations"
    pair: tuple[str, str] | None = None  # to select in the explorer
    on_reveal: Mapping[str, Any] = field(default_factory=dict)  # controls that the reveal moves

    def showing(self, values: Mapping[str, Any]) -> list[Control]:
        """The controls on screen when they have these values."""
        return [c for c in self.controls if c.when is None or values[c.when[0]] == c.when[1]]


def shared(function: Function) -> Function:
    """Cache for all visitors, so that a class computes each result once. Not for users' data."""
    return st.cache_resource(max_entries=256, show_spinner=False)(function)  # type: ignore[return-value]


def numbered(values: Sequence[float], pattern: str = "{:,g}") -> dict[Any, str]:
    """Options whose captions are the numbers themselves."""
    return {value: pattern.format(value) for value in values}


def closest(options: Mapping[str, float], value: float) -> tuple[tuple[str, ...], int]:
    """The options of a quiz about a number, and the index of the one nearest `value`."""
    gaps = [abs(guess - value) for guess in options.values()]
    return tuple(options), gaps.index(min(gaps))
