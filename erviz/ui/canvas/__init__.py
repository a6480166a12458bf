"""The canvas on which a visitor draws a scenario: an SVG in the browser, and its Python side."""
