"""Why should I believe any of this?"""

import streamlit as st

from erviz.ui.core import charts, jobs, shell
from erviz.ui.lessons import stage as view

st.html(shell.STATIC / "lessons.css")
stage = view.choose()

with st.container(key="lesson-body", gap="xsmall"):
    st.title(stage.lesson.title, anchor=False)
    # Only a lesson's first screen can be slow. The others never give way to a progress bar.
    if not jobs.run("lesson", stage.number, stage.screen, label="Preparing the lesson"):
        st.stop()
    screen = stage.screen()
    st.markdown(screen.intro)

    picture, side = st.columns([5, 2])
    with picture, st.container(gap="xsmall"):
        with st.container(key="lesson-picture", height=400, border=False):
            charts.show(
                screen.figure,
                alt=screen.caption.replace("*", ""),
                key="lesson-chart",
                height="stretch",
                live=stage.touched,
            )
        st.container(key="lesson-caption").markdown(screen.caption, text_alignment="center")
        view.controls(stage)
    with side, st.container(gap="xsmall"):
        with st.container(border=True, key="quiz", gap="xsmall"):
            view.quiz(stage, screen.quiz)
        view.further(stage, screen)

view.play_on(stage)
