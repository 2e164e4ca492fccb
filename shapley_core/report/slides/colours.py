"""Which of a template's theme colours to use for what."""

import colorsys
import io
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from PIL import Image
from pptx.opc.constants import RELATIONSHIP_TYPE
from pptx.oxml import parse_xml

from shapley_core.report.exhibit import Tone
from shapley_core.report.layout.palette import LIGHT, blend, channels, contrast, to_hex
from shapley_core.report.slides.markup import Colour, Xml, find, first

_LARGEST_PICTURE = 40_000_000


@dataclass(frozen=True)
class Colours:
    ink: Colour
    soft_ink: Colour
    rule: Colour
    accent_ink: Colour
    """The main colour where it is strong enough for text, and otherwise the ink."""
    tones: dict[Tone, Colour]
    series: tuple[Colour, ...]
    series_ink: tuple[Colour, ...]
    """The same colours, strong enough for text."""
    deepest_heat: float
    """The part of the full shading under which the ink can still be read."""


class Theme:
    """The theme as one layout sees it."""

    def __init__(self, layout: Any) -> None:
        master = layout.slide_master
        self.xml = parse_xml(master.part.part_related_by(RELATIONSHIP_TYPE.THEME).blob)
        mapping = first([layout.element, master.element], ".//a:overrideClrMapping | p:clrMap")
        self._slots = dict(mapping.attrib)

    def typeface(self, name: str) -> str:
        kind = {"+mj": "major", "+mn": "minor"}.get(name[:3])
        return str(first([self.xml], f".//a:{kind}Font/a:latin/@typeface", name))

    def named(self, name: str) -> str:
        slot = self._slots.get(name, name)
        return self._resolve(find(self.xml, ".//a:clrScheme/*[local-name()=$n]/*", n=slot)[0])

    def _resolve(self, colour: Xml) -> str:
        value = colour.get("lastClr") or colour.get("val", "")
        if colour.tag.endswith("schemeClr"):
            base = self.named(value)
        elif colour.tag.endswith("srgbClr") or colour.get("lastClr"):
            base = value
        else:
            base = "#000000" if value in ("black", "windowText") else "#FFFFFF"
        hue, light, saturation = colorsys.rgb_to_hls(*channels(base))
        light *= _part(colour, "lumMod", 1)
        light = min(max(light + _part(colour, "lumOff", 0), 0), 1)
        return to_hex(colorsys.hls_to_rgb(hue, light, saturation))

    def painted(self, under: str, element: Xml, part: Any, window: Sequence[float]) -> str:
        """The average colour once a background or shape is painted over `under`.

        Of a picture, only the `window` counts: left, top, right and bottom, from 0 to 1.
        """
        fills = "p:bgRef/* | */a:solidFill/* | */a:gradFill/a:gsLst/a:gs/*"
        styled = "self::*[not(p:spPr/a:noFill)]/p:style/a:fillRef[@idx!=0]/*"
        if picture := first([element], ".//a:blip/@r:embed"):
            return _average(under, part.related_part(picture).blob, window)
        stops = find(element, fills) or find(element, styled)
        mean = under
        for count, stop in enumerate(stops, 1):
            mean = blend(
                mean, blend(under, self._resolve(stop), _part(stop, "alpha", 1)), 1 / count
            )
        return mean


def _part(colour: Xml, change: str, default: float) -> float:
    return float(first([colour], f"a:{change}/@val", default * 100_000)) / 100_000


def _average(under: str, picture: bytes, window: Sequence[float]) -> str:
    """A picture that cannot be measured, such as a drawing in EMF, changes nothing."""
    try:
        with Image.open(io.BytesIO(picture), formats=("PNG", "JPEG", "GIF", "BMP")) as image:
            if image.width * image.height > _LARGEST_PICTURE:
                return under
            left, top, right, bottom = (a * b for a, b in zip(window, image.size * 2, strict=True))
            box = (left, top, right, bottom)
            dot = image.convert("RGBA").resize((1, 1), Image.Resampling.BOX, box).tobytes()
    except (OSError, ValueError, Image.DecompressionBombError):
        return under
    return blend(under, dot[:3].hex(), dot[3] / 255)


def choose_colours(theme: Theme, paper: str) -> Colours:
    """Colours that can be read on `paper`, keeping to the theme's own order where it allows."""

    def strength(name: str) -> float:
        return contrast(theme.named(name), paper)

    def apart(name: str, colour: str) -> float:
        return math.dist(channels(theme.named(name)), channels(colour))

    neutrals = ("tx1", "bg1", "tx2", "bg2")
    ink = "tx1" if strength("tx1") >= 7 else max(neutrals, key=strength)
    on_light = contrast(paper, "#000000") > contrast(paper, "#FFFFFF")
    accents = [f"accent{n}" for n in range(1, 7) if strength(f"accent{n}") >= 1.5] or [ink]
    main = accents[0]
    distinct = [name for name in accents if apart(name, theme.named(main)) > 0.3]
    reddest = min(distinct, key=lambda name: apart(name, LIGHT.tones["negative"]), default=None)
    inkward = -0.45 if on_light else 0.55
    softer = (0.3 if on_light else -0.2) if strength(ink) > 10 else 0
    # The negative colour comes late among series, where it would carry no such meaning.
    ordered = sorted(accents, key=lambda name: name == reddest)
    series = [Colour(name, shade) for shade in (0, inkward, -inkward / 2) for name in ordered]

    def readable(colour: Colour) -> Colour:
        if strength(colour.name) >= 4.5 and not colour.brightness:
            return colour
        return Colour(colour.name, inkward * (1.2 if strength(colour.name) < 2.2 else 0.7))

    legible = (
        tenths / 10
        for tenths in range(10, 3, -1)
        if contrast(theme.named(ink), blend(paper, theme.named(main), 0.06 * tenths)) >= 4.5
    )
    return Colours(
        ink=Colour(ink),
        soft_ink=Colour(ink, softer, saturation=0.4 if softer else 1),
        rule=Colour(min(neutrals, key=strength), -0.15 if on_light else 0.22, saturation=0.4),
        accent_ink=Colour(main if strength(main) >= 3 else ink),
        tones={
            "main": Colour(main),
            "negative": Colour(reddest) if reddest else Colour(main, opacity=0.45),
            "muted": Colour(ink, opacity=0.28),
            "total": Colour(main, inkward),
            "focus": series[1],
        },
        series=tuple(series),
        series_ink=tuple(map(readable, series)),
        deepest_heat=next(legible, 0.3),
    )
