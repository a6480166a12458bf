"""A plain twin of the transducer: a recursive walk of every path, importing nothing from erviz.

It is given the parameters, as functions of names for places, states and moves:
`move(place, character, state, name)` and `edit(kind, given, written, fresh)`.
"""

from math import prod


def paths(x, y, places, variants, order_place, move, edit, root, fresh, start):
    """Yield the probability of every path. `places[i]` is the place of x[i]."""
    starts = [0] + [i + 1 for i, character in enumerate(x[:-1]) if character == " "]
    shifts = {"KEEP_ORDER": 0, "LAST_WORD_FIRST": starts[-1], "FIRST_WORD_LAST": [*starts, 0][1]}

    def walk(x, places, i, j, state):
        place, character = (places[i], x[i]) if i < len(x) else ("END", " ")
        space = x.find(" ", i)
        word_end = y.find(" ", j) + 1

        def spell(text):
            return 1.0 if y.startswith(text, j) else 0.0

        def drawn(kind, given):
            return edit(kind, given, y[j], fresh[j]) if j < len(y) else 0.0

        new_word = prod(root[j:word_end]) if word_end else 0.0
        others = variants(x[i:space]) if place.endswith("VARIANTS") else []
        options = [
            ("COPY", spell(character), i + 1, j + 1, "COPIED"),
            ("COPY_IN_REGION", spell(character), i + 1, j + 1, "EDITING"),
            ("SUBSTITUTE", drawn(0, character), i + 1, j + 1, "EDITING"),
            ("DELETE", 1.0, i + 1, j, "EDITING"),
            ("INSERT", drawn(1, x[i - 1]), i, j + 1, "EDITING"),
            ("DROP", 1.0, space + 1, j, "DROPPED"),
            ("SKIP", 1.0, space + 1, j, state),
            ("CUT", 1.0, space, j, "DROPPED"),
            ("ADD", new_word, i, word_end, "ADDED"),
            ("COMPLETE", new_word, i + 1, word_end, "ADDED"),
            ("INITIAL", spell(character), space, j + 1, "COPIED"),
            ("ACRONYM", spell(character), space + 1, j + 1, "ACRONYM"),
            ("END_ACRONYM", spell(" "), i, j + 1, "COPIED"),
            *(
                (
                    "VARIANT",
                    spell(f"{other} ") / len(others),
                    space + 1,
                    j + len(other) + 1,
                    "COPIED",
                )
                for other in others
            ),
        ]
        if j == len(y) and (stop := move(place, character, state, "STOP")):
            yield stop
        for name, written, *after in options:
            if weight := written * move(place, character, state, name):
                yield from (weight * rest for rest in walk(x, places, *after))

    for order, shift in shifts.items():
        if weight := move(order_place, "\0", "BEGIN", order):
            turned = x[shift:] + x[:shift], places[shift:] + places[:shift]
            yield from (weight * rest for rest in walk(*turned, 0, 0, start))
