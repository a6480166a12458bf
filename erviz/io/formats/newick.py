"""A forest of names as one Newick tree."""

import re
from collections import defaultdict
from collections.abc import Mapping

# A backslash that ends a name is left bare, since Biopython would join it to a closing quote.
_NEEDS_QUOTES = re.compile(r"""[\s()\[\]{}'":;,_=]|\\.*[^\\]$""")
# Readers differ on whether a backslash escapes the quotation mark after it.
_BACKSLASH_BEFORE_QUOTE = re.compile(r"(?<!\\)(\\\\)*\\(?='|$)")


def newick(parents: Mapping[str, str | None]) -> str:
    """The tree in which each name hangs from its parent, or from an unnamed root if it has none.

    Readers take a number on an inner node for a support value, quoted or not. So a parent such as
    Nan or 1984 is written as a sampled ancestor: a tip at distance 0 from the node of its children.

    Examples
    --------
    >>> newick({"Obama": None, "O'Bama": "Obama", "Romney": None})
    "(('O''Bama')Obama,Romney);\\n"
    """
    children = defaultdict(list)
    for name in sorted(parents):
        children[parents[name] or None].append(name)
    # A stack, since a chain of names may be deeper than Python can recurse.
    parts, written = ["("], 0
    stack = [(iter(children[None]), ";\n")]
    while stack:
        child = next(stack[-1][0], None)
        if child is None:
            parts.append(")" + stack.pop()[1])
            continue
        written += 1
        if parts[-1] != "(":
            parts.append(",")
        if child in children:
            numeric = _reads_as_number(child)
            parts += ["(", f"{_label(child)}:0"] if numeric else ["("]
            stack.append((iter(children[child]), "" if numeric else _label(child)))
        else:
            parts.append(_label(child))
    if written < len(parents):
        raise ValueError("Some names do not lead to the root.")
    return "".join(parts)


def _reads_as_number(name: str) -> bool:
    try:
        float(name)
    except ValueError:
        return name.isdigit()
    return True


def _label(name: str) -> str:
    if not _NEEDS_QUOTES.search(name):
        return name
    name = _BACKSLASH_BEFORE_QUOTE.sub(r"\g<0> ", re.sub(r"[\r\n]+", " ", name))
    return "'" + name.replace("'", "''") + "'"
