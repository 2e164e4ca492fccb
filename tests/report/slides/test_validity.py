"""Every kind of slide, on every kind of template, against the file format's own rules."""

import io
import json
import os
import subprocess
import zipfile

import pptx
import pytest
from pptx.opc.package import XmlPart

from shapley_core.report.deck import DeckWriter, deck
from shapley_core.report.powerpoint import pptx_private
from shapley_core.report.template import Template
from shapley_core.report.workbook import workbook
from tests.report import templates
from tests.report.deck_checks import check_valid, slides
from tests.report.samples import exhibits

SDK = os.environ.get("SHAPLEY_OOXML_VALIDATOR")
CLIENTS = {
    "ours": lambda: Template.default().data,
    "dark": templates.dark,
    "banded": templates.banded,
    "strict": lambda: templates.strict(templates.one_colour()),
}


def every_kind(client):
    return deck(exhibits(4, "hostile").values(), Template.read(CLIENTS[client]()))


def test_every_kind_of_slide_is_valid():
    check_valid(every_kind("banded"))


def test_the_validator_notices_a_missing_part():
    data = deck([exhibits(3)["cover"]])
    check_valid(data)
    with pytest.raises(AssertionError, match="presProps"):
        check_valid(templates.rewritten(data, lambda n, c: None if "presProps" in n else c))


@pytest.mark.skipif(not SDK, reason="SHAPLEY_OOXML_VALIDATOR does not name the SDK's validator")
@pytest.mark.parametrize("client", [*CLIENTS, "workbook"])
def test_microsofts_sdk_finds_no_fault(client, tmp_path):
    path = tmp_path / ("book.xlsx" if client == "workbook" else "deck.pptx")
    path.write_bytes(workbook(exhibits(4).values()) if client == "workbook" else every_kind(client))
    report = json.loads(subprocess.run([SDK, path], capture_output=True, timeout=120).stdout)
    assert (report["ok"], report["errors"]) == (True, [])


@pytest.mark.parametrize("client", CLIENTS)
def test_a_deck_has_the_parts_that_powerpoint_and_keynote_insist_on(client):
    data = deck([exhibits(3)["ranking"]], Template.read(CLIENTS[client]()))
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        names = archive.namelist()
    assert len(set(names)) == len(names)
    assert {"ppt/presProps.xml", "ppt/viewProps.xml"} <= set(names)
    presentation = pptx.Presentation(io.BytesIO(data))
    (link,) = presentation.element.xpath("p:notesMasterIdLst/p:notesMasterId/@r:id")
    notes = presentation.slides[0].notes_slide
    assert presentation.part.related_part(link) is notes.part.notes_master.part


def test_decks_that_share_an_exhibit_each_number_it_for_themselves():
    made, writer = exhibits(3), DeckWriter()
    first = writer.deck([made["ranking"]])
    second = writer.deck([made["cover"], made["map"], made["ranking"], made["ranking"]])
    numbers = [slide.shapes[-1].text for slide in (*slides(first), *slides(second)[1:])]
    assert numbers == ["1", "2", "3", "4"]
    titles = [pptx.Presentation(io.BytesIO(d)).core_properties.title for d in (first, second)]
    assert titles == ["", made["cover"].headline]


def test_a_python_pptx_without_its_private_parts_is_refused_by_name(monkeypatch):
    monkeypatch.setattr(XmlPart, "__init__", lambda *_: None)
    with pytest.raises(ImportError, match="no longer has _element"):
        pptx_private.check()
