"""The visitor's survey and the files that lie behind it. Files stay in memory."""

from __future__ import annotations

import io
from dataclasses import dataclass, field

import streamlit as st

from shapley_core.common import apart
from shapley_core.survey import ReadOptions, Survey, read_survey
from shapley_core.ui.session.waiting import working
from shapley_core.ui.widgets.text import plain


@dataclass(frozen=True, eq=False)
class File:
    name: str
    content: bytes = field(repr=False)
    is_sample: bool = False

    def read(self, options: ReadOptions) -> Survey:
        task = f"Reading {plain(self.name)}"
        with st.spinner(task), working(task), apart.serving_others():
            return read_survey(io.BytesIO(self.content), name=self.name, **dict(options))


@dataclass(frozen=True, eq=False)
class Source:
    survey: Survey
    """As it was read, with any later waves added."""
    file: File | None = None
    """The first file, kept so that it can be read another way."""
    notes: tuple[str, ...] = ()
    """What became of the choices made on the file before."""
    earlier: Source | None = None
    """The source before the last wave was added."""
    wave_file: str = ""
    """The name of that wave's file."""

    def with_wave(self, both: Survey, file_name: str) -> Source:
        """The source once a later wave is added. `both` holds the old rows and the new."""
        return Source(both, self.file, earlier=self, wave_file=file_name)
