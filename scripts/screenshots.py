"""Take pictures of the app.

python -m scripts.screenshots                      the pictures in docs/images
python -m scripts.screenshots /lab / -o /tmp/shots   those pages, light and dark, at two widths
"""

import argparse
import io
import re
from contextlib import nullcontext
from itertools import product
from pathlib import Path

import numpy as np
from PIL import Image

from erviz.examples.puzzles import puzzle
from erviz.io.formats.link import pack
from tests.browser.drawing import Canvas
from tests.browser.driver import ROOT, Visitor, chromium, serve

DOCS = {"associations": "/associations", "dendrograms": "/dendrograms"}
FRAMES, FRAME_MILLISECONDS = 44, 110


def shoot(visitor: Visitor, file: Path, whole: bool = False) -> None:
    """Save what the visitor sees, or with `whole` all that they could scroll to."""
    page = visitor.page
    if whole:
        height = page.get_by_test_id("stMain").evaluate("main => main.scrollHeight")
        page.set_viewport_size({"width": page.viewport_size["width"], "height": height})
    page.wait_for_timeout(1500)  # charts draw after the script has ended
    page.screenshot(path=file)
    print(file)


def film(visitor: Visitor, file: Path) -> None:
    """Save an animation of alias 8 carried once round a loop, with the charts following."""
    page, canvas = visitor.page, Canvas(visitor.open("/?pair=6&pair=8"))
    page.wait_for_timeout(1500)
    left, top = canvas.spot(0, 0)
    clip = {"x": left - 12, "y": top - 44, "width": page.viewport_size["width"] - 2 * left + 24}
    ranking = visitor.keyed("ranking").bounding_box()
    clip["height"] = ranking["y"] + ranking["height"] - clip["y"] - 8
    home, rival = np.array(canvas.centre("8")), np.array(canvas.centre("6"))
    reach = 0.42 * np.linalg.norm(rival - home)
    page.mouse.move(*home)
    page.keyboard.down("Alt")  # so that it passes over others and makes no link
    page.mouse.down()
    frames = []
    for turn in np.linspace(0, 2 * np.pi, FRAMES + 1)[1:]:
        page.mouse.move(*home + reach * np.array([1 - np.cos(turn), -1.3 * np.sin(turn)]))
        page.evaluate("new Promise(requestAnimationFrame)")
        frames.append(Image.open(io.BytesIO(page.screenshot(clip=clip))).convert("RGB"))
    # With one palette for all, each frame stores only what moved.
    sample = Image.fromarray(np.vstack(frames[::8]))
    palette = sample.quantize(128, Image.Quantize.MAXCOVERAGE, kmeans=1)
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    first.save(file, save_all=True, append_images=rest, duration=FRAME_MILLISECONDS, loop=0)
    print(file)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("paths", nargs="*", help="pages, each with any query")
    parser.add_argument("-o", "--output", type=Path, default=ROOT / "docs" / "images")
    parser.add_argument("--widths", type=int, nargs="+", default=[1024, 1440])
    parser.add_argument("--themes", nargs="+", choices=["light", "dark"], default=["light", "dark"])
    parser.add_argument("--height", type=int, default=752)
    parser.add_argument("--whole", action="store_true", help="include what lies below the fold")
    parser.add_argument("--url", help="a running app; otherwise one is started")
    options = parser.parse_args()

    pages = DOCS | {"records": f"/?scenario={pack(puzzle('shippers'))}"}
    shots = [(name, path, 1200, "light") for name, path in pages.items()]
    if options.paths:
        shots = [
            (
                f"{re.sub(r'[^a-z0-9]+', '-', path)[1:40] or 'home'}-{width}-{theme}",
                path,
                width,
                theme,
            )
            for path, width, theme in product(options.paths, options.widths, options.themes)
        ]
    options.output.mkdir(parents=True, exist_ok=True)
    with nullcontext(options.url) if options.url else serve() as url, chromium() as browser:
        for name, path, width, theme in shots:
            visitor = Visitor(browser, url, width=width, height=options.height, theme=theme)
            shoot(visitor.open(path), options.output / f"{name}.png", options.whole)
            visitor.context.close()
        if not options.paths:
            film(Visitor(browser, url, width=1040), options.output / "scenario.gif")


if __name__ == "__main__":
    main()
