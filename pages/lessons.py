"""Why should I believe any of this?"""

import streamlit as st

from erviz.ui import charts, jobs, shell
from erviz.ui.lessons import stage as view

st.html(shell.STATIC / "lessons.css")
stage = view.choose()
lesson, arguments = stage.lesson, stage.arguments()

with st.container(key="lesson-body", gap="xsmall"):
    st.title(lesson.title, anchor=False)
    screen = jobs.run(
        "lesson",
        (stage.number, arguments),
        lambda progress: lesson.screen(**arguments, _progress=progress),
        label="Preparing the lesson",
    )
    if screen is None:
        st.stop()
    st.markdown(screen.intro)

    picture, side = st.columns([5, 2])
    with picture, st.container(gap="xsmall"):
        with st.container(key="lesson-picture", height=400, border=False):
            alt = screen.caption.replace("*", "")
            charts.show(screen.figure, alt=alt, key="lesson-chart", height="stretch")
        st.container(key="lesson-caption").markdown(screen.caption, text_alignment="center")
        view.controls(stage)
    with side, st.container(gap="xsmall"):
        with st.container(border=True, key="quiz", gap="xsmall"):
            view.quiz(stage, screen.quiz)
        view.further(stage, screen)

view.play_on(stage)
