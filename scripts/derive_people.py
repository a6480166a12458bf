"""Derive erviz/examples/names/people.txt: the people to whom WordNet gives three or more names.

apt-get install wordnet-base
python scripts/derive_people.py /usr/share/wordnet
"""

import sys
from collections import Counter
from pathlib import Path

PEOPLE = Path(__file__).parent.parent / "erviz" / "examples" / "names" / "people.txt"
PERSON = "18"  # the number of WordNet's file noun.person


def main(wordnet: Path) -> None:
    people = []
    for line in (wordnet / "data.noun").read_text().splitlines():
        fields = line.split()
        if fields[1:2] == [PERSON] and "@i" in fields:  # an instance, not a kind of person
            words = fields[4 : 4 + 2 * int(fields[3], 16) : 2]
            people.append([word.replace("_", " ") for word in words])
    # A name that two people share has no one right answer.
    bearers = Counter(name for names in people for name in names)
    lines = []
    for names in people:
        own = [name for name in names if bearers[name] == 1]
        if len(own) >= 3:
            canonical = next((name for name in own if " " in name), own[0])
            lines.append(" | ".join(sorted(own, key=lambda name: name != canonical)))
    PEOPLE.write_text("\n".join(lines) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
