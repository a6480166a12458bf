"""Plotly figures on a page."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, Literal

import plotly.graph_objects as go
import streamlit as st

from erviz.plot import style

Height = int | Literal["content", "stretch"]

_LIVE_CHART = (Path(__file__).parent / "static" / "live_chart.js").read_text(encoding="utf-8")


def show(
    figure: go.Figure,
    *,
    alt: str,
    key: str,
    on_click: Callable[[Any], object] | None = None,
    toolbar: bool = False,
    height: Height = "content",
    live: bool = False,
) -> None:
    """Draw a figure, described by `alt` for those who cannot see it.

    `on_click` gets the `customdata` of the marker or bar that was clicked, before the page runs
    again. Heatmap cells and lines report no clicks, so figures lay clear markers over them.
    `toolbar` offers zooming and saving as a picture.

    Streamlit builds a changed chart anew and draws it twice. A `live` one is redrawn in place,
    which needs a browser that has already loaded Plotly for an ordinary chart.
    """
    config = style.CONFIG | {"displayModeBar": "hover" if toolbar else False}
    if live:
        _show_live(figure, alt, key, on_click, config, height)
        return
    if on_click is None:
        st.plotly_chart(figure, key=key, alt=alt, config=config, height=height)
        return

    def report_click() -> None:
        points = st.session_state[key].selection.points
        if points and (data := points[-1].get("customdata")) is not None:
            # A row of a typed array arrives as a mapping from column numbers.
            is_row = isinstance(data, dict)
            on_click([v for k, v in data.items() if k.isdigit()] if is_row else data)

    st.plotly_chart(
        figure,
        key=key,
        alt=alt,
        config=config,
        height=height,
        on_select=report_click,
        selection_mode="points",
    )


def _show_live(
    figure: go.Figure,
    alt: str,
    key: str,
    on_click: Callable[[Any], object] | None,
    config: dict,
    height: Height,
) -> None:
    def report_click() -> None:
        if on_click is not None and (data := st.session_state[key].get("click")) is not None:
            on_click(data)

    spec = {"figure": figure.to_json(validate=False), "config": config, "alt": alt}
    mount = st.components.v2.component("erviz_live_chart", js=_LIVE_CHART, isolate_styles=False)
    spec["height"] = f"{figure.layout.height}px" if height == "content" else "100%"
    mount(key=key, data=spec, height=height, on_click_change=report_click)
