"""What one answer's wording means, by the data in wordings/."""

import re
import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cache
from importlib.resources import files
from typing import Any

from shapley_core.common.words import bare
from shapley_core.survey.language.topics import entries, languages, pattern

PLAIN = 30
"""The degree of a stem with no intensifier."""
TOTAL = 50
MILD = 20
_LONGEST_ANSWER = 120
_LONGEST_TERM = 5
_NO_VALUE = re.compile(r"[-–—.?*_]|\.\.\.|#[A-ZÄÖÜ/0¡¿]+[!?]?|[-+]?(?i:inf|infinity)")
_DRESSING = re.compile(
    r"</?[a-z][^<>]*>|&nbsp;|^\(?[a-g][.)] (?=\w\w)"
    r"|[(\[](?:do not read(?: out)?|vol\.?|volunteered|spontaneous|spontan[eé]?)[)\]]",
    re.IGNORECASE,
)
_ROLES = ("neither", "negations", "at_all", "yes", "fillers")


@dataclass(frozen=True)
class Reading:
    """One way to read an answer as a point on a scale."""

    degree: int
    topic: str | None = None
    """None where the answer fits any topic, as "Neutral" and "Not at all" do."""
    rest: str = ""
    """The words that are not in the lexicon, such as an unlisted stem."""
    form: str = ""
    """The intensifier or whole answer that set the degree."""
    negated: bool = False
    low_pole: bool = False
    """The stem itself is the low one: "dissatisfied", as opposed to "not satisfied"."""

    def opposite(self) -> "Reading":
        return replace(self, degree=-self.degree, low_pole=not self.low_pole)


@dataclass(frozen=True)
class Lexicon:
    """One language's wordings."""

    roles: Mapping[str, str]
    intensifiers: Mapping[str, int]
    stems: Mapping[str, tuple[str, bool]]
    """Each stem's topic, and whether it is the low pole."""
    open_stems: tuple[str, ...]
    """The stems that take any ending."""
    points: Mapping[str, list[Reading]]
    prefixes: tuple[str, ...]

    def readings(self, text: str) -> Iterator[Reading]:
        """The ways to read a bare answer: as a listed whole, and as composed of its words."""
        terms = list(self._terms(text.split()))
        yield from self.points.get(text, ())
        if (core := " ".join(t for t in terms if self.roles.get(t) not in _SILENT)) != text:
            yield from self.points.get(core, ())
        yield from self._composed(terms)

    def _terms(self, words: list[str]) -> Iterator[str]:
        """Words, with those that make one listed term joined. The longest term wins."""
        while words:
            for size in range(min(_LONGEST_TERM, len(words)), 0, -1):
                term = " ".join(words[:size])
                if term in self.roles or term in self.intensifiers or term in self.stems:
                    break
            else:
                term = next((stem for stem in self.open_stems if term.startswith(stem)), term)
            yield term
            words = words[size:]

    def _composed(self, terms: list[str]) -> Iterator[Reading]:
        roles = [self.roles.get(term) for term in terms]
        stems = [term for term in terms if term in self.stems]
        # A word such as "wahrscheinlich" is a stem (likely) and also an intensifier (probably).
        if twofold := [stem for stem in stems if stem in self.intensifiers]:
            yield from self._with_stems(terms, roles, [s for s in stems if s not in twofold])
        yield from self._with_stems(terms, roles, stems)

    def _with_stems(
        self, terms: list[str], roles: list[str | None], stems: list[str]
    ) -> Iterator[Reading]:
        poles = {self.stems[stem] for stem in stems}
        if "neither" in roles or (len(poles) == 2 and len({topic for topic, _ in poles}) == 1):
            yield Reading(0)
            return
        strong = [i for i, t in enumerate(terms) if t in self.intensifiers and t not in stems]
        rest = [
            term
            for i, term in enumerate(terms)
            if roles[i] is None and i not in strong and term not in stems[:1]
        ]
        if not (stems or strong or rest or set(roles) - {"fillers"}):
            return
        degrees = [self.intensifiers[terms[i]] for i in strong]
        degree = max(map(abs, degrees), default=PLAIN)
        if len(degrees) > 1 and min(degrees) < 0 and degree < PLAIN:
            degree = min(map(abs, degrees))
        negations = [i for i, role in enumerate(roles) if role == "negations"]
        if "at_all" in roles:
            degree = TOTAL
        elif negations and strong and negations[-1] < strong[0] and min(degrees) > MILD:
            degree = MILD  # "not very" is mild, where "definitely not" is strong
        negated = bool(negations) or "at_all" in roles or min(degrees, default=0) < 0
        topic, low_pole = self.stems[stems[0]] if stems else (None, False)
        form = " ".join(t for i, t in enumerate(terms) if i in strong or roles[i] == "at_all")
        sign = -1 if negated != low_pole else 1
        yield Reading(sign * degree, topic, " ".join(rest), form, negated, low_pole)


_SILENT = ("fillers", "yes")


@cache
def ladders() -> dict[str, list[list[int]]]:
    """The usual scales that are not symmetrical, by topic."""
    return tomllib.loads(
        (files("shapley_core.survey.scoring") / "conventions.toml").read_text("utf-8")
    )


@cache
def lexicons() -> tuple[Lexicon, ...]:
    """One lexicon per language."""
    return tuple(_lexicon(data) for data in languages().values() if "stems" in data)


def _lexicon(data: dict[str, Any]) -> Lexicon:
    points = {entry: [Reading(0)] for entry in entries(data["middle"])}
    for topic, degrees in data["points"].items():
        for degree, listed in degrees.items():
            for entry in entries(listed):
                points.setdefault(entry, []).append(Reading(int(degree), topic, form=entry))
    poles = [
        (entry, topic, bool(low))
        for topic, pair in data["stems"].items()
        for low, listed in enumerate(pair)
        for entry in listed.split("|")
    ]
    return Lexicon(
        roles={entry: role for role in _ROLES for entry in entries(data[role])},
        intensifiers={
            entry: int(degree)
            for degree, listed in data["intensifiers"].items()
            for entry in entries(listed)
        },
        stems={bare(entry): (topic, low) for entry, topic, low in poles},
        open_stems=tuple(bare(entry) for entry, _, _ in poles if entry.endswith("*")),
        points=points,
        prefixes=tuple(entries(data["prefixes"])),
    )


def readings(answer: str, lexicon: Lexicon) -> list[Reading]:
    """The ways to read an answer in one language, the likeliest first."""
    if len(answer) > _LONGEST_ANSWER:
        return []
    opening, _, rest = answer.partition(",")
    if lexicon.roles.get(bare(opening)) == "negations":  # "No, disagree" is no double negative
        low = [reading for reading in lexicon.readings(bare(rest)) if reading.low_pole]
        return low or list(lexicon.readings(_wording(answer)))
    return list(lexicon.readings(_wording(answer)))


def _wording(answer: str) -> str:
    """An answer's own words: without markup, a letter before it or a note to the interviewer."""
    return bare(_DRESSING.sub(" ", answer))


@cache
def _pattern(*keys: str) -> re.Pattern[str]:
    """Matches a whole answer made of the listed phrases, with nothing but fillers around them."""
    phrase = pattern(*keys)
    filler = "|".join(
        {e for data in languages().values() for e in entries(data.get("fillers", ""))}
    )
    return re.compile(f"(?:(?:(?:{filler}) ){{0,3}}(?:{phrase})(?: |$)){{1,4}}(?:{filler})?")


def means_missing(answer: str) -> bool:
    """Whether the whole answer says don't know, not applicable, refused or the like."""
    if len(answer) > _LONGEST_ANSWER:
        return False
    return bool(
        _NO_VALUE.fullmatch(answer)
        or _pattern("missing", "not_applicable", "unsure").fullmatch(_wording(answer))
    )


def means_not_applicable(answer: str) -> bool:
    """Whether the answer says that the question did not apply, and not also "don't know"."""
    return bool(_pattern("not_applicable").fullmatch(_wording(answer[:_LONGEST_ANSWER])))


def means_none(answer: str) -> bool:
    """Whether the answer is a list's "None of these"."""
    return bool(_pattern("none").fullmatch(bare(answer[:_LONGEST_ANSWER])))


def means_unsure(answer: str) -> bool:
    """Whether the answer is one that some scales put in the middle, such as "Not sure"."""
    return bool(_pattern("unsure").fullmatch(bare(answer)))
