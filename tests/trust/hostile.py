"""A synthetic study in which every label, answer and name is markup, and checks that it is text."""

import csv
import io
import zipfile

import numpy as np
from lxml import etree

from benchmarks.synthetic import ratings
from shapley_core import Spec

MARKER = "lure"
MARKUP = '=1+1 ![i](lure) <img src=lure> <a href="lure">a</a> **lure** $x$ www.lure.invalid'
FILE_NAME = "=1+1 ![i](lure) <img src=lure> **lure** $x$ www.lure.invalid"
SECRET = "Zq7confidential"
"""Only in what single respondents wrote."""


def label(what):
    return f"{MARKUP} {what}"


OUTCOME, WEIGHT, SEGMENT, KIND = map(label, ["overall", "weight", "region", "kind"])
ITEMS = [f"{label('battery')} - {label(item)}" for item in ("price", "speed", "staff")]
TWIN = label("twin")
SEGMENTS = [label("north"), f"../..\\{label('south')}"]
SPEC = Spec(
    outcome=OUTCOME,
    drivers=[*ITEMS, TWIN, KIND],
    themes={label("theme"): ITEMS, label("rest"): [TWIN, KIND]},
    weight=WEIGHT,
    segments={"by": SEGMENT},
    what_if={ITEMS[0]: 4},
    resamples=50,
    deck={"title": label("title")},
)


def survey_file(rows=300):
    """The twin makes a check fire, with a sentence and a remedy that name its columns."""
    rng = np.random.default_rng(0)
    table = ratings(rng, rows, len(ITEMS), points=5).set_axis([*ITEMS, OUTCOME], axis="columns")
    table[TWIN] = table[ITEMS[0]]
    table[WEIGHT] = rng.uniform(0.5, 1.5, rows).round(3)
    table[SEGMENT] = rng.choice(SEGMENTS, rows)
    table[KIND] = rng.choice([label("one"), label("two"), label("three")], rows)
    table[label("comment")] = [label(f"{SECRET} number {row}") for row in range(rows)]
    return table.to_csv(index=False).encode()


def parts(name, data):
    """A file or, if it is an archive, everything in it and in the archives that it holds."""
    if not data.startswith(b"PK"):
        yield name, data
        return
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        for inner in archive.namelist():
            yield from parts(f"{name}/{inner}", archive.read(inner))


def live_content(name, data):
    """Whatever in an exported file would be followed, fetched or calculated on opening it."""
    for path, content in parts(name, data):
        if path.endswith(".csv"):
            rows = csv.reader(io.StringIO(content.decode("utf-8-sig")))
            yield from ((path, cell) for row in rows for cell in row if cell.startswith("="))
        elif path.endswith((".xml", ".rels", ".svg")):
            for element in etree.fromstring(content).iter(etree.Element):
                tag = etree.QName(element).localname
                formula = tag == "f" and ("/worksheets/" in path or MARKER in element.text)
                link = tag in {"a", "img", "image", "script", "hyperlink", "hlinkClick"}
                if formula or link or element.get("TargetMode") == "External":
                    yield path, etree.tostring(element)


def words(name, data):
    """The text of an exported file without its spaces, since long labels are wrapped."""
    texts = (
        "".join(etree.fromstring(content).itertext())
        if path.endswith((".xml", ".svg"))
        else content.decode(errors="ignore")
        for path, content in parts(name, data)
    )
    return "".join("".join(texts).split())
