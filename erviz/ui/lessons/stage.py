"""One visitor's view of a lesson: the controls, the guess, the reveal and Play."""

import time
from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from erviz.data import Progress, Scenario, silent
from erviz.ui.core import kept, state
from erviz.ui.core.bound import bound
from erviz.ui.explorer import tree_choices
from erviz.ui.explorer.settings import EQUATIONS
from erviz.ui.lessons.catalogue import LESSONS
from erviz.ui.lessons.lesson import Control, Lesson, Quiz, Screen
from erviz.ui.names.sources import open_names

PLAY_SECONDS = 7.0  # from a control's first option to its last, but see BEATS
BEATS = (0.4, 1.6)  # the least and most seconds on one option


@dataclass
class Stage:
    """Where a visitor stands in one lesson. It outlives the widgets, so a return finds it again."""

    number: str
    lesson: Lesson
    values: dict[str, Any] = field(default_factory=dict)
    guess: int | None = None
    revealed: bool = False
    playing: Control | None = None
    touched: bool = False  # so the browser has drawn the picture, and can redraw it in place

    def __post_init__(self) -> None:
        self.start_again()

    def start_again(self) -> None:
        """Hide the answer and put the controls back."""
        self.values = {control.name: control.default for control in self.lesson.controls}
        self.guess, self.revealed, self.playing = None, False, None

    def mark(self, guess: int | None) -> None:
        """Note the visitor's guess."""
        self.guess = guess

    def stop(self) -> None:
        """End Play where it is."""
        self.playing = None

    def reveal(self) -> None:
        """Show the answer, with the controls where the question put them."""
        self.revealed, self.playing, self.touched = True, None, True
        self.values |= self.lesson.on_reveal

    def screen(self, progress: Progress = silent) -> Screen:
        """What the lesson shows with the controls where they are."""
        shown = {c.name: self.values[c.name] for c in self.lesson.showing(self.values)}
        return self.lesson.screen(self.revealed, **shown, _progress=progress)

    def options(self, control: Control) -> list[Any]:
        """The values that a control offers now."""
        return [v for v in control.options if self.revealed or v not in control.spoilers]

    def toggle_play(self, control: Control) -> None:
        """Stop playing, or play a control from its first option."""
        self.playing, self.touched = None if self.playing else control, True
        if self.playing:
            self.values[control.name] = self.options(control)[0]


def choose() -> Stage:
    """Draw the row of lessons, and give the one that the link names."""
    stages: dict[str, Stage] = kept.value("stages", dict)

    def stop_all(_: object) -> None:
        for stage in stages.values():
            stage.stop()

    number = st.segmented_control(
        "Lesson",
        LESSONS,
        format_func=lambda key: f"{key} · {LESSONS[key].short}",
        required=True,
        label_visibility="collapsed",
        width="stretch",
        **kept.widget("lesson", "1", among=[*LESSONS], linked=True, on_change=stop_all),
    )
    if number not in stages:
        stages[number] = Stage(number, LESSONS[number])
    if st.session_state.get("lesson-drawn") != number:  # after a reload, Plotly is not loaded
        st.session_state["lesson-drawn"], stages[number].touched = number, False
    return stages[number]


def controls(stage: Stage) -> None:
    """Draw the lesson's controls in a row."""
    with st.container(
        horizontal=True,
        vertical_alignment="bottom",
        gap="medium",
        wrap=False,
        key="lesson-controls",
    ):
        for control in stage.lesson.showing(stage.values):
            if control.plays:
                st.button(
                    "Stop" if stage.playing else "Play",
                    icon=":material/stop:" if stage.playing else ":material/play_arrow:",
                    key="play",
                    on_click=stage.toggle_play,
                    args=(control,),
                )
            _control(stage, control)


def _control(stage: Stage, control: Control) -> None:
    key = f"lesson-{stage.number}-{control.name}"
    st.session_state[key] = stage.values[control.name]

    def move() -> None:
        stage.values[control.name] = st.session_state[key]
        stage.playing, stage.touched = None, True

    common: dict[str, Any] = {"key": key, "format_func": control.options.get, "on_change": move}
    if control.kind == "buttons":
        st.segmented_control(control.label, stage.options(control), required=True, **common)
    else:
        st.select_slider(control.label, stage.options(control), **common)


def quiz(stage: Stage, asked: Quiz) -> None:
    """Ask for a guess or, after the reveal, judge it."""
    st.markdown(f"**{'The answer' if stage.revealed else 'Guess first'}**")
    st.markdown(_unbroken(asked.question))
    if not stage.revealed:
        st.radio(
            asked.question,
            range(len(asked.options)),
            index=None,
            format_func=asked.options.__getitem__,
            label_visibility="collapsed",
            **bound(f"guess-{stage.number}", stage.guess, stage.mark),
        )
        st.button("Reveal", type="primary", key="reveal", on_click=stage.reveal, width="stretch")
        return
    verdict = f":green-background[**✓ {asked.options[asked.right]}**]"
    if stage.guess is not None:
        missed = f"You said: {asked.options[stage.guess]}."
        verdict += "  \n" + ("You had it." if stage.guess == asked.right else missed)
    with st.container(key="lesson-answer"):
        st.markdown(f"{verdict}\n\n{_unbroken(asked.answer)}")
    st.button(
        "Hide the answer", type="tertiary", icon=":material/undo:", on_click=stage.start_again
    )


def _unbroken(text: str) -> str:
    return text.replace(" = ", "\u00a0=\u00a0")


def further(stage: Stage, screen: Screen) -> None:
    """Offer the mathematics, and the lesson's data in the explorer."""
    common: dict[str, Any] = {"width": "stretch", "on_click": stage.stop}
    if st.button("The mathematics", icon=":material/function:", **common):
        _mathematics(stage.lesson)
    label = "Try it on a file" if screen.subject is None else "Open in the explorer"
    if st.button(label, icon=":material/open_in_new:", **common):
        if screen.subject is None:
            st.switch_page(f"pages/{stage.lesson.page}.py")
        elif not isinstance(screen.subject, Scenario):
            open_names(screen.subject, title=stage.lesson.title)
        elif screen.cut is not None:
            tree_choices.open_at(screen.subject, *screen.cut)
        else:
            state.open_in_explorer(screen.subject, stage.lesson.page, stage.lesson.pair)


@st.dialog("The mathematics", width="medium")
def _mathematics(lesson: Lesson) -> None:
    st.markdown(lesson.mathematics)
    if "equation" in lesson.mathematics.lower():
        st.caption(EQUATIONS)


def play_on(stage: Stage) -> None:
    """While Play is on, wait a beat and run the page again on the next option."""
    if (control := stage.playing) is None:
        return
    options = stage.options(control)
    following = options.index(stage.values[control.name]) + 1
    time.sleep(min(max(PLAY_SECONDS / len(options), BEATS[0]), BEATS[1]))
    if stage.playing is control:  # unless the visitor took over meanwhile
        stage.values[control.name] = options[following]
        stage.playing = control if following + 1 < len(options) else None
        st.rerun()
