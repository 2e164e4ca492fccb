"""Which of a template's theme colours to use for what."""

import colorsys
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from shapley_core.report.exhibit import Tone
from shapley_core.report.layout.palette import (
    DARK,
    LIGHT,
    blend,
    channels,
    contrast,
    difference,
    to_hex,
)
from shapley_core.report.slides.shapes import Colour

ACCENTS = tuple(f"accent{number}" for number in range(1, 7))
NEUTRALS = ("tx1", "bg1", "tx2", "bg2")
DISTINCT = 0.12
"""The least `difference` between two series' colours."""
_UNLIKE = 0.19
"""The least between the main colour and one that carries a meaning: negative, or the focus."""
_SERIES = 8


@dataclass(frozen=True)
class Colours:
    scheme: Mapping[str, str]
    """Each of the theme's names as "#RRGGBB"."""
    ink: Colour
    soft_ink: Colour
    rule: Colour
    whisker: Colour
    """It shows both on a bar and beyond it."""
    accent_ink: Colour
    """The main colour where it is strong enough for text, and otherwise the ink."""
    tones: dict[Tone, Colour]
    series: tuple[Colour, ...]
    """Distinct from each other and from the focus's colour."""
    inks: Mapping[Colour, Colour]
    """Each series' and tone's colour, made strong enough for text."""
    deepest_heat: float
    """The part of the full shading under which the ink can still be read."""


def resolve(colour: Colour, scheme: Mapping[str, str]) -> str:
    """The colour as PowerPoint shows it, but for its opacity."""
    hue, light, saturation = colorsys.rgb_to_hls(*channels(scheme.get(colour.name, colour.name)))
    light = light * (1 - abs(colour.brightness)) + max(colour.brightness, 0)
    return to_hex(colorsys.hls_to_rgb(hue, light, saturation * colour.saturation))


def choose_colours(scheme: Mapping[str, str], paper: str) -> Colours:
    """Colours that can be read on `paper`, keeping to the theme's own order where it allows."""

    def strength(colour: Colour) -> float:
        return contrast(resolve(colour, scheme), paper)

    def apart(colour: Colour, others: Iterable[Colour]) -> float:
        return min(difference(resolve(colour, scheme), resolve(other, scheme)) for other in others)

    def choose(candidates: list[Colour], taken: list[Colour], least: float) -> Colour:
        """The first that is distinct from all those taken, or else the most distinct."""
        visible = [colour for colour in candidates if strength(colour) >= 1.5] or candidates
        distinct = (colour for colour in visible if apart(colour, taken) >= least)
        return next(distinct, None) or max(visible, key=lambda colour: apart(colour, taken))

    neutrals = list(map(Colour, NEUTRALS))
    ink = neutrals[0] if strength(neutrals[0]) >= 7 else max(neutrals, key=strength)
    on_light = contrast(paper, "#000000") > contrast(paper, "#FFFFFF")
    inkward = -0.45 if on_light else 0.55
    ours = LIGHT if on_light else DARK
    accents = [colour for colour in map(Colour, ACCENTS) if strength(colour) >= 1.5] or [ink]
    main, red = accents[0], Colour(ours.tones["negative"])
    by_redness = sorted(accents, key=lambda colour: apart(colour, [red]))
    negative = choose([*by_redness, red, ink], [main], _UNLIKE)
    total = main._replace(brightness=inkward)
    spare = [Colour(name) for name in (ours.tones["focus"], *ours.series, "#C2569B", "#8C6D31")]
    unlike = [colour for colour in (*accents, *spare) if apart(colour, [main]) >= _UNLIKE]
    focus = choose(unlike, [negative, total], 1.3 * DISTINCT)
    # The negative colour comes late among series, where it would carry no such meaning.
    plain = sorted((c for c in accents if c != focus), key=lambda colour: colour == negative)
    shades = [c._replace(brightness=shade) for shade in (inkward, -inkward) for c in plain]
    series = [main]
    while len(series) < _SERIES:
        # The first few take no more than one shade of the main colour's own hue.
        few = len(series) < 4 and any(colour.brightness for colour in series)
        others = [c for c in shades if not few or apart(Colour(c.name), [main]) >= _UNLIKE]
        series.append(
            choose([*plain, *others, *[ink] * (not few), *spare], [focus, *series], DISTINCT)
        )

    def readable(colour: Colour) -> Colour:
        steps = (colour._replace(brightness=inkward * step) for step in (0.5, 0.75, 1, 1.4))
        return next((c for c in (colour, *steps) if strength(c) >= 4.5), ink)

    shaded = resolve(main, scheme)
    legible = (
        tenths / 10
        for tenths in range(10, 3, -1)
        if contrast(resolve(ink, scheme), blend(paper, shaded, 0.06 * tenths)) >= 4.5
    )
    softer = (0.3 if on_light else -0.2) if strength(ink) > 10 else 0
    soft_ink = Colour(ink.name, softer, saturation=0.4 if softer else 1)
    muted = Colour(ink.name, 0.7 if on_light else -0.55, saturation=0.4)
    greys = (Colour(ink.name, step if on_light else -step, saturation=0.4) for step in (0.45, 0.6))
    return Colours(
        scheme=scheme,
        ink=ink,
        soft_ink=soft_ink,
        rule=Colour(min(neutrals, key=strength).name, -0.15 if on_light else 0.22, saturation=0.4),
        whisker=max(
            ink, *greys, key=lambda c: min(strength(c), contrast(resolve(c, scheme), shaded))
        ),
        accent_ink=main if strength(main) >= 3 else ink,
        tones={
            "main": main,
            "negative": negative,
            "muted": muted,
            "total": total,
            "focus": focus,
        },
        series=tuple(series),
        inks={colour: readable(colour) for colour in (*series, negative, focus)}
        | {muted: soft_ink},
        deepest_heat=next(legible, 0.3),
    )
