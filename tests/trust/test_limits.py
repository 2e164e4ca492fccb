"""Input past each limit, at the limit's real size, is refused by a process with little memory."""

import io
import multiprocessing
import struct
import sys
import zipfile
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import psutil
import pytest
import xlsxwriter

import shapley_core as sc
from shapley_core.analysis import roles, spec
from shapley_core.analysis.models import ordinal
from shapley_core.analysis.study import saved
from shapley_core.common import limits
from shapley_core.common.limits import MB
from shapley_core.errors import ShapleyError
from shapley_core.paths import ASSETS
from shapley_core.report import template
from shapley_core.survey import Stack, add_wave
from shapley_core.survey.prepare import preparation

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Only Linux enforces the cap.")

HEADROOM = 400 * MB
SPSS = Path(__file__).parents[1] / "data" / "survey-files" / "spss_user_missing.sav"


def cap_memory():
    """The threads and libraries that any job needs are started first."""
    import resource

    sc.analyze(io.BytesIO(table(50, 3).to_csv().encode()), outcome="c0", drivers=["c1", "c2"])
    cap = psutil.Process().memory_info().data + HEADROOM
    resource.setrlimit(resource.RLIMIT_DATA, (cap, cap))


@pytest.fixture(scope="module")
def capped():
    """Calls a function in the capped process."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), cap_memory) as process:
        yield lambda job, *arguments: process.submit(job, *arguments).result()


def table(rows, columns, **more):
    scores = np.random.default_rng(0).integers(1, 6, (rows, columns), dtype=np.int8)
    return pd.DataFrame(scores).add_prefix("c").assign(**more)


def sparse(size, path):
    with path.open("wb") as file:
        file.truncate(size)


def text(columns, rows, path):
    """Short rows, which are tiny in the file and would be filled out with blanks."""
    path.write_text(",".join(f"c{i}" for i in range(columns)) + "\n" + "1,2\n" * rows)


def spss(rows, path):
    data = bytearray(SPSS.read_bytes())
    struct.pack_into("<i", data, 80, rows)
    path.write_bytes(data)


def workbook(path, far=(1, 1), sheets=1):
    with xlsxwriter.Workbook(path, {"in_memory": True}) as book:
        for _ in range(sheets):
            sheet = book.add_worksheet()
            sheet.write_row(0, 0, ["a", "b"])
            sheet.write(*far, 1)


def our_template(path):
    path.write_bytes((ASSETS / "template.pptx").read_bytes())


def padded(start, name, size, path):
    """An Office file with a part that packs to almost nothing."""
    start(path)
    with (
        zipfile.ZipFile(path, "a", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open(name, "w") as part,
    ):
        for _ in range(size // MB + 1):
            part.write(b" " * MB)


def crowded(start, path):
    start(path)
    with zipfile.ZipFile(path, "a") as archive:
        for number in range(limits.MAX_ZIP_PARTS):
            archive.writestr(f"part{number}.xml", "")


def repeating(path):
    """A sheet stores a text once, however many cells hold it."""
    with xlsxwriter.Workbook(path, {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["a", "b"])
        sheet.write_column(1, 0, ["word " * 6000] * 50_000)


SURVEY, TEMPLATE, SAVED = sc.read_survey, template.Template.read, saved.Saved.read
SHEET_CORNER = (limits.MAX_SHEET_CELLS // 1000, 1000)
FILES = {
    "file size": (SURVEY, partial(sparse, limits.MAX_BYTES + 1), limits.MAX_BYTES // MB),
    "rows": (SURVEY, partial(text, 2, limits.MAX_ROWS + 1), limits.MAX_ROWS),
    "columns": (SURVEY, partial(text, limits.MAX_COLUMNS + 1, 9), limits.MAX_COLUMNS),
    "cells": (SURVEY, partial(text, 1000, limits.MAX_CELLS // 1000 + 1), limits.MAX_CELLS),
    "SPSS rows": (SURVEY, partial(spss, limits.MAX_ROWS + 1), limits.MAX_ROWS),
    "sheet cells": (SURVEY, partial(workbook, far=SHEET_CORNER), limits.MAX_SHEET_CELLS),
    "cells of all sheets": (
        SURVEY,
        partial(workbook, far=(limits.MAX_SHEET_CELLS // 2000, 1000), sheets=20),
        limits.MAX_CELLS,
    ),
    "workbook unpacked": (
        SURVEY,
        partial(padded, workbook, "xl/padding.xml", limits.MAX_UNPACKED_BYTES),
        limits.MAX_UNPACKED_BYTES // MB,
    ),
    "workbook parts": (SURVEY, partial(crowded, workbook), limits.MAX_ZIP_PARTS),
    "template size": (TEMPLATE, partial(sparse, 10 * template.MAX_BYTES), template.MAX_BYTES // MB),
    "template unpacked": (
        TEMPLATE,
        partial(padded, our_template, "ppt/media/film.mp4", template.MAX_BYTES),
        template.MAX_BYTES // MB,
    ),
    "template slides": (
        TEMPLATE,
        partial(padded, our_template, "ppt/slides/slide9.xml", template.MAX_XML_BYTES),
        template.MAX_XML_BYTES // MB,
    ),
    "template parts": (TEMPLATE, partial(crowded, our_template), limits.MAX_ZIP_PARTS),
    "saved analysis": (SAVED, partial(sparse, 100 * saved.MAX_BYTES), saved.MAX_BYTES // MB),
}


def analysis(data, **options):
    drivers = [name for name in data if name != "c0"]
    sc.analyze(data, outcome="c0", drivers=drivers, **options)


def too_many_drivers():
    analysis(table(500, roles.MAX_DRIVERS + 2))


def an_id_as_categories():
    analysis(table(50_000, 2, id=np.arange(50_000)), categorical=["id"])


def too_many_model_columns():
    rows = np.arange(100_000)
    many = {f"k{i}": (rows // (i + 1)) % roles.MAX_CATEGORIES for i in range(20)}
    analysis(table(len(rows), 1, **many), categorical=list(many))


def too_many_ordinal_levels():
    analysis(table(50_000, 3, c0=np.random.default_rng(0).random(50_000)), model="ordinal")


def too_many_resamples():
    analysis(table(500, 3), resamples=10**9)


def too_many_groups():
    data = table(50_000, 3, shop=[f"Shop {row // 5}" for row in range(50_000)])
    sc.compare(data, by="shop", outcome="c0", drivers=["c1", "c2"])


def too_many_rows_in_two_waves():
    wave = sc.read_survey(table(limits.MAX_ROWS // 2 + 1, 2))
    add_wave(wave, wave)


def too_many_rows_when_stacked():
    grid = table(limits.MAX_ROWS // 20 + 1, 20)
    stack = Stack(brands=list(grid), questions={"Rating": list(grid)})
    sc.read_survey(grid).prepare(sc.Spec(stack=stack))


CHOICES = {
    too_many_drivers: roles.MAX_DRIVERS,
    an_id_as_categories: roles.MAX_CATEGORIES,
    too_many_model_columns: roles.MAX_MODEL_COLUMNS,
    too_many_ordinal_levels: ordinal.MAX_LEVELS,
    too_many_resamples: spec.MAX_RESAMPLES,
    too_many_groups: preparation.MAX_GROUPS,
    too_many_rows_in_two_waves: limits.MAX_ROWS,
    too_many_rows_when_stacked: limits.MAX_ROWS,
}


def refused_at(limit):
    return pytest.raises(ShapleyError, match=rf"(limit|up to|equal to)\D* ({limit}|{limit:,})\b")


def test_the_cap_holds(capped):
    with pytest.raises(MemoryError):
        capped(bytearray, 2 * HEADROOM)


@pytest.mark.parametrize("case", FILES)
def test_a_file_past_a_limit_is_refused(case, capped, tmp_path):
    read, write, limit = FILES[case]
    write(tmp_path / "file")
    with refused_at(limit):
        capped(read, tmp_path / "file")


@pytest.mark.parametrize("job", CHOICES)
def test_a_choice_past_a_limit_is_refused(job, capped):
    with refused_at(CHOICES[job]):
        capped(job)


def test_a_small_workbook_whose_repeated_text_comes_to_gigabytes_is_refused(capped, tmp_path):
    """Last, since Excel's reader ends the whole process if it runs out of memory."""
    repeating(tmp_path / "file")
    with pytest.raises(ShapleyError, match="limit"):
        capped(SURVEY, tmp_path / "file")
