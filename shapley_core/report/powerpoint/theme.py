"""A template's theme, and the colours and pictures that its shapes are painted with."""

import base64
import colorsys
import io
from collections.abc import Sequence
from typing import Any

from PIL import Image
from pptx.opc.constants import RELATIONSHIP_TYPE

from shapley_core.report.layout.palette import blend, channels, to_hex
from shapley_core.report.powerpoint.markup import Element, find, first, parse
from shapley_core.report.slides.colours import ACCENTS, NEUTRALS
from shapley_core.report.slides.design import Artwork
from shapley_core.report.slides.shapes import Area

_LARGEST_PICTURE = 40_000_000
_PREVIEW_PIXELS = 320


class SlideTheme:
    """The theme as one layout sees it."""

    def __init__(self, layout: Any) -> None:
        master = layout.slide_master
        self.xml = parse(master.part.part_related_by(RELATIONSHIP_TYPE.THEME).blob)
        mapping = first([layout.element, master.element], ".//a:overrideClrMapping | p:clrMap")
        self._slots = dict(mapping.attrib)

    def typeface(self, name: str) -> str:
        kind = {"+mj": "major", "+mn": "minor"}.get(name[:3])
        return str(first([self.xml], f".//a:{kind}Font/a:latin/@typeface", name))

    def named(self, name: str) -> str:
        slot = self._slots.get(name, name)
        return self.resolve(find(self.xml, ".//a:clrScheme/*[local-name()=$n]/*", n=slot)[0])

    def scheme(self) -> dict[str, str]:
        return {name: self.named(name) for name in (*NEUTRALS, *ACCENTS)}

    def resolve(self, colour: Element) -> str:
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

    def painted(self, under: str, element: Element, part: Any, window: Sequence[float]) -> str:
        """The average colour once a background or shape is painted over `under`.

        Of a picture, only the `window` counts: left, top, right and bottom, from 0 to 1.
        """
        if picture := first([element], ".//a:blip/@r:embed"):
            return _average(under, part.related_part(picture).blob, window)
        mean = under
        for count, stop in enumerate(_stops(element), 1):
            mean = blend(mean, blend(under, self.resolve(stop), _part(stop, "alpha", 1)), 1 / count)
        return mean

    def artwork(self, element: Element, part: Any, area: Area) -> Artwork | None:
        """A picture, box or oval for the preview. Other shapes are left out of it."""
        if picture := first([element], ".//a:blip/@r:embed"):
            return Artwork(area, picture=_thumbnail(part.related_part(picture).blob))
        form, stops = first([element], "p:spPr/a:prstGeom/@prst", "rect"), _stops(element)
        if (
            not stops
            or form not in ("rect", "roundRect", "ellipse")
            or find(element, "*/a:custGeom")
        ):
            return None
        middle = stops[len(stops) // 2]
        return Artwork(
            area, self.resolve(middle), _part(middle, "alpha", 1), oval=form == "ellipse"
        )


def _stops(element: Element) -> list[Element]:
    """The one colour of a plain fill, or each of a gradient's."""
    own = "p:bgRef/* | */a:solidFill/* | */a:gradFill/a:gsLst/a:gs/*"
    styled = "self::*[not(p:spPr/a:noFill)]/p:style/a:fillRef[@idx!=0]/*"
    return find(element, own) or find(element, styled)


def _part(colour: Element, change: str, default: float) -> float:
    return float(first([colour], f"a:{change}/@val", default * 100_000)) / 100_000


def _small(picture: bytes) -> Image.Image | None:
    """None for a picture that cannot be read, such as a drawing in EMF."""
    try:
        with Image.open(io.BytesIO(picture), formats=("PNG", "JPEG", "GIF", "BMP")) as image:
            if image.width * image.height > _LARGEST_PICTURE:
                return None
            image.thumbnail((_PREVIEW_PIXELS, _PREVIEW_PIXELS), Image.Resampling.BOX)
            return image.convert("RGBA")
    except (OSError, ValueError, Image.DecompressionBombError):
        return None


def _thumbnail(picture: bytes) -> str | None:
    if (image := _small(picture)) is None:
        return None
    target = io.BytesIO()
    image.quantize(128).save(target, "PNG")
    return "data:image/png;base64," + base64.b64encode(target.getvalue()).decode()


def _average(under: str, picture: bytes, window: Sequence[float]) -> str:
    left, top, right, bottom = window
    if left >= right or top >= bottom or (image := _small(picture)) is None:
        return under
    box = left * image.width, top * image.height, right * image.width, bottom * image.height
    dot = image.resize((1, 1), Image.Resampling.BOX, box).tobytes()
    return blend(under, dot[:3].hex(), dot[3] / 255)
