"""The many Latin spellings of one Arabic, Cyrillic or Chinese word."""

import re
from random import Random


def _rules(text: str) -> dict[str, list[str]]:
    """From "a:b,c d:" to {"a": ["b", "c"], "d": [""]}."""
    return {old: new.split(",") for old, new in (rule.split(":") for rule in text.split())}


# The first choice is the usual one.
_ARABIC = _rules(
    "ay:ay,ai,ei,ey aw:aw,ou,au sh:sh,ch kh:kh,k,h dh:dh,z,d th:th,s,t gh:gh,g ā:a,aa ī:i,ee,y "
    "ū:u,ou,oo a:a,e u:u,o,ou i:i,e q:q,k,g j:j,dj,g w:w,v,ou s:s,ss ':,',a "
    "mm:mm,m ss:ss,s ll:ll,l dd:dd,d bb:bb,b"
)
_ENGLISH = _rules(
    "ий:iy,y,ii,i ей:ey,ei ай:ay,ai кс:ks,x ье:ye,e,ie ее:eye,ee ае:aye,ae а:a б:b в:v г:g,g,g,h "
    "д:d е:e ё:e,yo ж:zh з:z и:i,i,i,y й:y,i к:k л:l м:m н:n о:o п:p р:r с:s т:t у:u ф:f х:kh,h "
    "ц:ts,c ч:ch ш:sh щ:shch,sch ъ: ы:y,i ь:,' э:e ю:yu,iu я:ya,ia"
)
_CYRILLIC = (
    _ENGLISH,
    _ENGLISH | _rules("ий:ij,i ей:ej в:w ж:sch з:s й:j х:ch ц:z ч:tsch ш:sch ю:ju я:ja"),
    _ENGLISH | _rules("ий:i ей:eï ж:j у:ou ч:tch ш:ch щ:chtch ю:iou я:ia"),
    _ENGLISH | _rules("ий:ij ей:ej ж:ž й:j х:ch ц:c ч:č ш:š щ:šč ю:ju я:ja"),
)
_WADE_GILES = _rules("zh:ch x:hs q:ch' j:ch ong:ung iang:iang ian:ien g:k d:t b:p ng:ng z:ts")


def _rewrite(word: str, rules: dict[str, list[str]], rng: Random, unusual: float) -> str:
    def choose(match: re.Match[str]) -> str:
        choices = rules[match.group()]
        return rng.choice(choices) if rng.random() < unusual else choices[0]

    return re.sub("|".join(sorted(rules, key=len, reverse=True)), choose, word)


def from_arabic(words: list[str], rng: Random) -> list[str]:
    """Spell words that are given in a scholarly transliteration."""
    return [_rewrite(word, _ARABIC, rng, 0.3) for word in words]


def from_cyrillic(words: list[str], rng: Random) -> list[str]:
    """Spell words in the English, German, French or Czech way."""
    rules = rng.choices(_CYRILLIC, (12, 1, 1, 1))[0]
    return [_rewrite(word, rules, rng, 0.6) for word in words]


def from_pinyin(words: list[str], rng: Random) -> list[str]:
    """Leave syllables as they are or, less often, put them in Wade–Giles."""
    return words if rng.random() < 0.75 else [_rewrite(w, _WADE_GILES, rng, 0) for w in words]
