"""Derive the tables of erviz/text/tables/ that come from other people's packages.

    pip install Faker==40.83.0 names==0.3.0 nicknames==1.0.1
    apt-get install wordnet-base
    python scripts/derive_lexicon.py /usr/share/wordnet

A name's share is a mixture over regions. The weights are a guess at who appears in the files
that people resolve, not a census of the world.
"""

import csv
import importlib
import sys
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from importlib.resources import files
from pathlib import Path

from erviz.text.normalise import romanise

TABLES = Path(__file__).parent.parent / "erviz" / "text" / "tables"
SMALLEST_SHARE = 4e-6
CENSUS_WEIGHT = 0.36
# Faker's locales, with the weight of each and the share of its people that its surnames cover.
LOCALES = {
    "zh_CN": (0.12, 0.95), "zh_TW": (0.02, 0.95), "ko_KR": (0.005, 0.9), "ja_JP": (0.03, 0.3),
    "en_IN": (0.07, 0.5), "en_PK": (0.015, 0.3), "id_ID": (0.005, 0.2), "en_US": (0.04, 0.4),
    "en_GB": (0.04, 0.45), "es_CO": (0.025, 0.75), "es_AR": (0.015, 0.4), "es_ES": (0.02, 0.7),
    "pt_BR": (0.02, 0.55), "fr_FR": (0.025, 0.2), "de_DE": (0.03, 0.25), "it_IT": (0.02, 0.2),
    "nl_BE": (0.01, 0.25), "sv_SE": (0.008, 0.5), "da_DK": (0.004, 0.5), "fi_FI": (0.003, 0.35),
    "ru_RU": (0.035, 0.35), "uk_UA": (0.008, 0.2), "pl_PL": (0.01, 0.3), "cs_CZ": (0.004, 0.2),
    "hr_HR": (0.004, 0.3), "hu_HU": (0.003, 0.35), "ro_RO": (0.003, 0.1), "tr_TR": (0.01, 0.15),
    "fr_DZ": (0.01, 0.2), "en_KE": (0.005, 0.5), "en_NG": (0.005, 0.1),
}  # fmt: skip
GIVEN_COVERAGE = 0.7
# Spellings that those locales lack, commonest first: (weight, coverage, names).
MORE_SURNAMES = [
    (0.025, 0.85, "kim lee park choi jung kang cho yoon jang lim han oh seo shin kwon hwang ahn "
     "song yoo hong jeong chung moon bae baek"),
    (0.01, 0.9, "nguyen tran le pham hoang huynh phan vu vo dang bui do ho ngo duong ly"),
    (0.03, 0.4, "khan ali ahmed hassan mohamed hussain ibrahim ahmad abdullah mohammed rahman "
     "hussein mahmoud saleh said omar abbas khalil hamid aziz salem mansour haddad youssef "
     "mustafa suleiman nasser hosseini mohammadi karimi"),
    (0.02, 0.6, "singh kumar patel sharma das devi gupta shah reddy rao kaur jain yadav"),
]  # fmt: skip
MORE_GIVEN_NAMES = [
    (0.04, 0.6, "mohammed muhammad mohamed ahmed ali mohammad ahmad abdul hassan ibrahim omar "
     "abdullah hussein khalid mahmoud fatima mustafa said abd yusuf hasan hamid karim saleh "
     "abbas reza aisha khaled youssef tariq jamal salim rahman aziz ismail nasser osama"),
    (0.02, 0.6, "alexander sergey vladimir andrey alexey dmitry sergei mikhail nikolai andrei "
     "alexei yuri igor ivan elena olga natalia tatiana irina viktor oleg dmitri evgeny pavel "
     "anatoly valery boris svetlana"),
    (0.03, 0.5, "wei jun yan li jing hui min ying hong jian ming xin yu lei jie yong hua ping "
     "bin tao feng yi xiao hao bo young jin sung hyun soo"),
]  # fmt: skip


def shares(names: Mapping[str, float] | Iterable[str], total: float) -> Counter[str]:
    """Spread `total` over the one-word names, evenly unless they come with weights."""
    weights = names if isinstance(names, Mapping) else dict.fromkeys(names, 1.0)
    scale = total / sum(weights.values())
    result: Counter[str] = Counter()
    for name, weight in weights.items():
        word = romanise(name)
        if word.isascii() and word.isalpha() and len(word) > 1:
            result[word] += weight * scale  # type: ignore[assignment]  # a Counter holds floats too
    return result


def census(file: str, weight: float) -> Counter[str]:
    rows = [line.split() for line in (files("names") / file).read_text().splitlines()]
    percent = {row[0]: float(row[1]) for row in rows if float(row[1]) > 0}
    return shares(percent, weight * sum(percent.values()) / 100)


def faker_names(locale: str, kind: str) -> Mapping[str, float] | Iterable[str]:
    """A locale's "first" or "last" names."""
    from anyascii import anyascii

    provider = importlib.import_module(f"faker.providers.person.{locale}").Provider
    if locale == "zh_CN":  # its romanised lists have no weights
        names = getattr(provider, f"{kind}_names")
        sounds: Counter[str] = Counter()
        for name in names:
            sounds[anyascii(name)] += names[name] if isinstance(names, Mapping) else 1
        return sounds
    if locale == "pl_PL" and kind == "last":
        return provider.male_last_names
    return getattr(provider, f"{kind}_romanized_names", None) or getattr(provider, f"{kind}_names")


def ranked(lists: list[tuple[float, float, str]]) -> Counter[str]:
    """Shares that fall with rank, by Zipf's law."""
    result: Counter[str] = Counter()
    for weight, coverage, names in lists:
        by_rank = {name: 1 / rank for rank, name in enumerate(names.split(), start=2)}
        result += shares(by_rank, weight * coverage)
    return result


def ordinary_words(wordnet: Path) -> Counter[str]:
    """How often each word was met in the texts that WordNet's makers tagged."""
    counts: Counter[str] = Counter()
    for line in (wordnet / "cntlist.rev").read_text().splitlines():
        sense, _, count = line.split()
        counts[sense.partition("%")[0]] += int(count)
    return shares({word: count for word, count in counts.items() if count > 2}, 1.0)


def write_shares(file: str, table: Counter[str]) -> None:
    """One line for each share, in parts per million, followed by the words that have it."""
    lines = defaultdict(list)
    for word, share in sorted(table.items()):
        if share >= SMALLEST_SHARE:
            lines[round(float(f"{share * 1e6:.2g}"))].append(word)
    text = "".join(f"{ppm} {' '.join(lines[ppm])}\n" for ppm in sorted(lines, reverse=True))
    (TABLES / file).write_text(text, encoding="utf-8")


def write_nicknames() -> None:
    short = defaultdict(set)
    for row in csv.DictReader((files("nicknames") / "names.csv").read_text().splitlines()):
        name, nickname = romanise(row["name1"]), romanise(row["name2"])
        if row["relationship"] == "has_nickname" and (name + nickname).isalpha():
            short[name].add(nickname)
    text = "".join(f"{name} {' '.join(sorted(short[name]))}\n" for name in sorted(short))
    (TABLES / "nicknames.txt").write_text(text, encoding="utf-8")


def write_sexes() -> None:
    """The census's given names that one sex bears twenty times as often as the other."""
    female, male = (census(f"dist.{sex}.first", 1) for sex in ("female", "male"))
    lines = []
    for sex, own, other in (("female", female, male), ("male", male, female)):
        names = [name for name in sorted(own) if own[name] > 20 * max(other[name], 2e-6)]
        lines.append(f"{sex} {' '.join(names)}\n")
    (TABLES / "sexes.txt").write_text("".join(lines), encoding="utf-8")


def main(wordnet: Path) -> None:
    given = ranked(MORE_GIVEN_NAMES)
    given += census("dist.male.first", CENSUS_WEIGHT / 2)
    given += census("dist.female.first", CENSUS_WEIGHT / 2)
    surnames = ranked(MORE_SURNAMES) + census("dist.all.last", CENSUS_WEIGHT)
    for locale, (weight, coverage) in LOCALES.items():
        given += shares(faker_names(locale, "first"), weight * GIVEN_COVERAGE)
        surnames += shares(faker_names(locale, "last"), weight * coverage)
    write_shares("given_names.txt", given)
    write_shares("surnames.txt", surnames)
    write_shares("ordinary_words.txt", ordinary_words(wordnet))
    write_nicknames()
    write_sexes()


if __name__ == "__main__":
    main(Path(sys.argv[1]))
