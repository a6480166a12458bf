"""What a visitor does in a lesson. The browser tests and the benchmarks share these."""

from erviz.ui.lessons.catalogue import LESSONS


def reveal(visitor):
    """Press Reveal, and wait for the answer."""
    visitor.press("Reveal")
    visitor.keyed("lesson-answer").wait_for()
    visitor.settle()


def set_control(visitor, number, name, value):
    """Press one of a control's buttons."""
    [control] = (control for control in LESSONS[number].controls if control.name == name)
    widget = visitor.keyed(f"lesson-{number}-{name}")
    widget.get_by_role("radio", name=control.options[value]).click()
    for dependent in LESSONS[number].controls:
        if dependent.when == (name, value):
            visitor.keyed(f"lesson-{number}-{dependent.name}").wait_for()
    visitor.settle()


def control_points(visitor, number, control):
    """Where to click for each option of a revealed lesson's control, but for the present one."""
    widget = visitor.keyed(f"lesson-{number}-{control.name}")
    if control.kind == "buttons":
        boxes = [b.bounding_box() for b in widget.get_by_role("radio", checked=False).all()]
        return [(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2) for box in boxes]
    slider = widget.get_by_role("slider")
    track, present = widget.bounding_box(), int(slider.input_value())
    thumb = slider.bounding_box()
    step = (track["width"] - 14) / (len(control.options) - 1)
    places = [k for k in range(len(control.options)) if k != present]
    return [(track["x"] + 7 + k * step, thumb["y"] + thumb["height"] / 2) for k in places]


def scrolls(visitor):
    """Whether the page, or the picture in it, is larger than the room it has."""
    return visitor.page.evaluate(
        """boxes => [...document.querySelectorAll(boxes)]
            .some(e => e.scrollHeight > e.clientHeight + 1 || e.scrollWidth > e.clientWidth + 1)""",
        "html, [data-testid=stMain], .st-key-lesson-picture",
    )
