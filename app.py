"""The app's navigation. Start it with `erviz`, or with `streamlit run app.py`."""

import streamlit as st

from erviz.ui.core import error_display, server, shell, touch


def main() -> None:
    pages = [
        st.Page("pages/home.py", title="Scenario", default=True),
        st.Page("pages/associations.py", title="Associations"),
        st.Page("pages/dendrograms.py", title="Dendrograms"),
        st.Page("pages/phylogeny.py", title="Name trees"),
        st.Page("pages/resolve.py", title="Resolve a file"),
        st.Page("pages/link.py", title="Link two files"),
        st.Page("pages/lessons.py", title="Lessons"),
        st.Page("pages/lab.py", title="Lab"),
    ]
    touch.enable()
    shell.run(st.navigation(pages, position="top"))


# Without st.App, a cold link to a page would run that page alone, with no navigation.
app = st.App(
    main,
    lifespan=server.lifespan,
    exception_handlers=server.EXCEPTION_HANDLERS,
    on_script_error=error_display.show_uncaught,
)
