"""Where a name can be read two ways, the other names of its column decide."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from math import log

from erviz.text import lexicon
from erviz.text.names.conventions import is_syllable
from erviz.text.names.organisations import OrganisationName, read_organisation_name
from erviz.text.names.people import PersonalName
from erviz.text.names.reading import Reading
from erviz.text.normalise import romanise

Words = tuple[str, ...]

UNLISTED_SHARE = 2e-6
PRESUMED_PEOPLE = 4  # a column starts with so many, so that one firm among a few says little
UNMARKED_FIRMS = 3  # for each firm whose name shows it to be one, at most so many do not
MOST_LOG_ODDS = 5.0  # so that what looks like a person is one in any column
FEWEST_WITNESSES = 2  # names that must show a word to be no part of a name
_TWO_LETTERS = str.maketrans(
    {"ä": "ae", "ö": "oe", "ü": "ue", "ø": "oe", "å": "aa", "đ": "dj", "ő": "oe", "ű": "ue"}
)
_HAS_TWO_LETTERS = re.compile("[äöüøåđőű]", re.IGNORECASE)


def two_letter_spellings(texts: Sequence[str]) -> dict[str, str]:
    """For words written with ö or å, the spelling with oe or aa, and the folded word it means.

    >>> two_letter_spellings(["Jörg Tarn"])
    {'joerg': 'jorg'}
    """
    found: dict[str, str] = {}
    for text in texts:
        if not text.isascii() and _HAS_TWO_LETTERS.search(text):
            long = romanise(unicodedata.normalize("NFC", text).lower().translate(_TWO_LETTERS))
            found.update(zip(long.split(), romanise(text).split(), strict=False))
    return {long: short for long, short in found.items() if long != short}


def organisations(readings: Sequence[Reading]) -> dict[int, OrganisationName]:
    """The marked organisations, their names without the mark, and what is more probably one."""
    marked = {k: r.name for k, r in enumerate(readings) if isinstance(r.name, OrganisationName)}
    people = {k: r.name for k, r in enumerate(readings) if isinstance(r.name, PersonalName)}
    known = {"".join(name.words) for name in marked.values()}
    first_words = {"".join(name.words[:n]) for name in marked.values() for n in (1, 2)}
    firms = UNMARKED_FIRMS * max(len(known) - 1, 0)  # expected among the rest; one row says nothing
    log_odds = log((firms + 1e-9) / (max(len(people) - firms, 0) + PRESUMED_PEOPLE))
    log_odds = min(log_odds, MOST_LOG_ODDS)
    likely = {
        k
        for k, name in people.items()
        if log_odds > -2 and log_odds > _log_odds_of_person(name, readings[k].noted.name)
    }
    surnames = {p.words[-1] for k, p in people.items() if k not in likely and len(p.words) > 1}
    found = dict(marked)
    for k, person in people.items():
        text = readings[k].noted.name
        if k in likely or (known and not first_words.isdisjoint(_pieces(person.words))):
            name = read_organisation_name(text)
            unlike_a_person = bool(name.legal_forms) or person.words[-1] not in surnames
            is_brand = len(name.written) == 1 and not person.order_is_shown and not person.titles
            if "".join(name.words) in known or ((k in likely or is_brand) and unlike_a_person):
                found[k] = name
    return found


def _log_odds_of_person(name: PersonalName, text: str) -> float:
    """Roughly, how much more often a person's name looks like this than an unmarked firm's."""
    if name.generation or name.gender:
        return 9.0
    if read_organisation_name(text).legal_forms and not name.order_is_shown:
        return -1.0
    if not 2 <= len(name.words) <= 4 or not lexicon.COMPANY_WORDS.keys().isdisjoint(name.words):
        return -1.0
    if read_organisation_name(text).legal_forms:
        return 0.0
    return 9.0 if "," in text or "." in text or lexicon.given_share(name.words[0]) else 0.0


def personal_words(
    people: Mapping[int, PersonalName], texts: Sequence[str]
) -> tuple[dict[int, Words], set[int]]:
    """Each person's words with the surname last, and which of them had to be turned round."""
    words = {k: name.words for k, name in people.items()}
    words |= _with_surnames_before_comma(people, texts)
    words |= _without_attached_words(words, texts)
    initials = _with_initials_last(words)
    words |= initials
    shown = {words[k] for k, name in people.items() if name.order_is_shown or k in initials}
    order = _reordered(set(words.values()), shown)
    turned = {k for k, name in words.items() if name in order}
    words |= {k: order[words[k]] for k in turned}
    return _with_compounds_joined(words), turned


def _pieces(words: Words) -> Words:
    return tuple(" ".join(words).split())


def _with_surnames_before_comma(
    people: Mapping[int, PersonalName], texts: Sequence[str]
) -> dict[int, Words]:
    """Make one surname of the two in "Berrocaz Montesiño, Ignacio"."""
    found = {}
    for k, name in people.items():
        if "," in texts[k] and len(name.words) > 2:
            before = tuple(romanise(texts[k].partition(",")[0]).split())
            are_surnames = len(before) == 2 and lexicon.PARTICLES.isdisjoint(before)
            if are_surnames and before == name.words[-2:] and min(map(len, before)) > 1:
                found[k] = (*name.words[:-2], " ".join(before))
    return found


def _without_attached_words(names: Mapping[int, Words], texts: Sequence[str]) -> dict[int, Words]:
    """Drop a title, credential or role that no list knows.

    Such a word begins or ends several names that the column also holds without it, and hardly
    any other.
    """
    distinct = set(names.values())
    whole = {_pieces(words): words for words in sorted(distinct) if len(words) > 1}
    found: dict[int, Words] = {}
    for end, rest in ((0, slice(1, None)), (-1, slice(-1))):
        bearers = Counter(words[end] for words in distinct)
        witnesses = defaultdict(list)
        for words in distinct:
            if len(words) > 2 and bearers[words[end]] > 1 and _pieces(words[rest]) in whole:
                witnesses[words[end]].append(words[rest])
        attached = {
            word
            for word, others in witnesses.items()
            if min(len({other[k] for other in others}) for k in (0, -1)) >= FEWEST_WITNESSES
            and 2 * len(others) >= bearers[word]
            and len(word) > 1
            and not lexicon.is_name(word.partition(" ")[0])
        }
        found |= {k: w[rest] for k, w in names.items() if w[end] in attached and len(w) > 2}
    for k in names:  # "Ann Oake, Notary" was read as the Notary of the family Ann Oake
        before, comma, after = texts[k].partition(",")
        if comma and (same := whole.get(tuple(romanise(before).split()))):
            added = romanise(after).split()
            if added and len(added[0]) > 2 and not any(map(lexicon.given_share, added)):
                found[k] = same if len(same[0]) > 1 else names[k]
    return found


def _with_initials_last(names: Mapping[int, Words]) -> dict[int, Words]:
    """Read "OAKE JO" as initials where the column has a J. O. Oake, and no Jo Oake."""
    distinct = set(names.values())
    short = {words for words in distinct if len(words) == 2 and 2 <= len(words[1]) <= 3}
    surnames = {words[0] for words in short if not lexicon.given_share(words[0])}
    known = {
        (words[-1], "".join(word[0] for word in words[:-1]))
        for words in distinct
        if words[-1] in surnames
    }
    initials = {w for w in short & known if w[::-1] not in distinct and not is_syllable(w[0])}
    return {k: (*words[1], words[0]) for k, words in names.items() if words in initials}


def _turn(words: Words) -> Words:
    return words[1:] + words[:1]


def _plausibility(words: Words) -> float:
    given, surname = lexicon.given_share(words[0]), lexicon.surname_share(words[-1])
    return (given + UNLISTED_SHARE) * (surname + UNLISTED_SHARE)


def _reordered(distinct: set[Words], shown: set[Words]) -> dict[Words, Words]:
    """The names that match nothing as they stand, but match another name in another order."""
    names = {words for words in distinct if len(words) > 1}
    ends = {(words[0], words[-1]) for words in names}
    initials = Counter((words[0][0], words[-1]) for words in names)

    def is_anchored(words: Words) -> bool:
        return words in shown or initials[words[0][0], words[-1]] > 1

    order = {}
    for words in names:
        other = _turn(words)
        if len(words[0]) == 1 or is_anchored(words):
            continue
        # An "Ivo Martin" in the file is no reason to turn "Martin Ivo Tamlow" round.
        starts_given = lexicon.given_share(words[0]) > lexicon.surname_share(words[0])
        if len(words) > 2 and other not in names and (starts_given or len(words[1]) == 1):
            continue
        if (other[0], other[-1]) in ends and other != words:
            rival = other in names and len(words) == 2 and not is_anchored(other)
            if not rival or (_plausibility(other), other) > (_plausibility(words), words):
                order[words] = other
        elif initials[other[0][0], other[-1]] and _plausibility(other) > 10 * _plausibility(words):
            order[words] = other
    return order | _with_family_name_moved(names, shown)


def _with_family_name_moved(names: set[Words], shown: set[Words]) -> dict[Words, Words]:
    """Long names with the same words as one that ends in their first word take its order."""
    anagrams = defaultdict(list)
    for words in names:
        pieces = _pieces(words) if len(words[-2]) > 1 else ()
        if len(pieces) > 2 and min(map(len, pieces)) > 1:
            anagrams[tuple(sorted(pieces))].append(words)
    order = {}
    for alike in (names for names in anagrams.values() if len(names) > 1):
        for words in alike:
            leads = [o for o in alike if o != words and o[-1] == words[0] and o[-1] != words[-1]]
            best = max(leads, key=lambda o: (o in shown, _plausibility(o), o), default=None)
            if best is None or words in shown:
                continue
            is_mutual = best[0] == words[-1] and best not in shown
            if not is_mutual or (_plausibility(best), best) > (_plausibility(words), words):
                order[words] = best
    return order


def _with_compounds_joined(names: dict[int, Words]) -> dict[int, Words]:
    """Join "Kai Hung" or "Garcia Rubio" where another name has them as one word.

    "Ana Garcia Rubio" also has a double surname if the file holds "Ana Garcia" and no "A. Rubio",
    or an Ana whose double surname ends in Rubio.
    """
    ends = {(w[0].replace(" ", ""), w[-1].replace(" ", "")) for w in names.values() if len(w) > 1}
    surnames = {(given[0], surname) for given, surname in ends}
    bearers = Counter((words[0][0], words[-1]) for words in set(names.values()))
    doubles = {(w[0], w[-1].rpartition(" ")[2]) for w in names.values() if " " in w[-1]}

    def ends_in_two_surnames(words: Words) -> bool:
        given, first, second = words[0], words[-2], words[-1]
        if min(len(given), len(first), len(second)) == 1 or first in lexicon.PARTICLES:
            return False
        is_shown = (given, first) in ends and bearers[given[0], second] == 1
        may_be_surname = lexicon.surname_share(first) >= lexicon.given_share(first)
        return may_be_surname and (is_shown or (given, second) in doubles)

    def joined(words: Words) -> Words:
        for n in range(len(words) - 1, 1, -1):
            surname = " ".join(words[-n:])
            if (words[0][0], surname.replace(" ", "")) in surnames and len(words[-1]) > 1:
                words = (*words[:-n], surname)
                break
        else:
            if ends_in_two_surnames(words):
                words = (*words[:-2], " ".join(words[-2:]))
        given = " ".join(words[:2])
        whole = (given.replace(" ", ""), words[-1].replace(" ", ""))
        if len(words) > 2 and min(map(len, words[:2])) > 1 and whole in ends:
            return (given, *words[2:])
        return words

    return {k: joined(words) if len(words) > 2 else words for k, words in names.items()}
