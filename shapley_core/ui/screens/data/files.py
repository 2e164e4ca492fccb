"""Survey files: upload, samples, and overrides of how a file is read. Files stay in memory."""

from dataclasses import dataclass

import streamlit as st

from shapley_core.analysis.spec import Spec
from shapley_core.analysis.study.study import Study
from shapley_core.common import apart
from shapley_core.common.limits import MB
from shapley_core.errors import ShapleyError
from shapley_core.survey import ReadOptions, Survey
from shapley_core.ui import pages
from shapley_core.ui.screens.data.kept_choices import carried
from shapley_core.ui.screens.data.samples import SAMPLES, SampleSurvey, finished_analysis
from shapley_core.ui.server.streamlit_internals import release_upload
from shapley_core.ui.session import state
from shapley_core.ui.session.source import File, Source
from shapley_core.ui.session.work import Step
from shapley_core.ui.widgets.text import plain

FORMATS = "CSV, Excel, SPSS or Stata"
ENCODINGS = {
    "utf-8": "Unicode (UTF-8)",
    "utf-16le": "Unicode (UTF-16)",
    "windows-1252": "Western European",
    "windows-1250": "Central European",
    "windows-1251": "Cyrillic",
    "windows-1253": "Greek",
    "windows-1254": "Turkish",
    "windows-1255": "Hebrew",
    "windows-1256": "Arabic",
    "windows-1257": "Baltic",
    "windows-1258": "Vietnamese",
    "windows-874": "Thai",
    "macintosh": "Western European (Mac)",
    "shift_jis": "Japanese",
    "gbk": "Simplified Chinese",
    "big5": "Traditional Chinese",
    "euc-kr": "Korean",
}


@dataclass
class Files:
    """A file on its way in."""

    waiting: tuple[File, ReadOptions] | None = None
    failed: tuple[File, ReadOptions, str] | None = None
    """The last file that could not be read, how it was tried, and why not."""


def files() -> Files:
    return state.draft(Files)


def open_file(file: File, options: ReadOptions) -> None:
    """Start on a file, with the choices that fit it. If it is refused, the work so far stays."""
    work = state.work()
    try:
        survey = file.read(options)
        study, notes = _carried(work.left_behind() or work.now, survey)
    except ShapleyError as error:
        files().failed = (file, options, str(error))
        return
    if file.is_sample and not (study.spec.outcome and study.spec.drivers):
        study, notes = Study(analyses=(finished_analysis(survey),)), []
    state.set_source(Source(survey, file, tuple(notes)), study)


def _carried(before: Step, new: Survey) -> tuple[Study, list[str]]:
    """Each analysis with the choices that fit the new survey. One with none left goes."""
    analyses: list[Spec] = []
    notes, active = [], 0
    for place, spec in enumerate(before.study.analyses if before.source else ()):
        assert before.source
        kept, said = carried(spec, before.source.survey, new)
        if kept.columns or kept.stack:
            active = len(analyses) if place == before.study.active else active
            analyses.append(kept)
            notes += said
    study = Study(analyses=tuple(analyses or [Spec(read=new.read)]), active=active)
    return study, list(dict.fromkeys(notes))


def uploaded(
    label: str, key: str, *, hide_label: bool = False, max_bytes: int | None = None
) -> File | None:
    """A drop zone that gives a file once and is then empty again."""
    held = state.work()
    upload = st.file_uploader(
        label,
        key=f"{key}-{held.uploads}",
        label_visibility="collapsed" if hide_label else "visible",
        max_upload_size=max_bytes and max_bytes // MB,
    )
    if upload is None:
        return None
    held.uploads += 1
    release_upload(upload.file_id)
    return File(upload.name, upload.getvalue())


def welcome() -> None:
    """The screen before there is a survey."""
    st.title("Find what drives your scores", anchor=False)
    st.write("Upload a survey, and get each driver’s share of importance, ready for your deck.")
    left, right = st.columns(2, gap="large")
    with left:
        st.subheader("Your survey", anchor=False)
        with st.container(key="first-upload"):
            _start_on(uploaded("Survey file", "survey-file", hide_label=True))
        st.caption(
            f"{FORMATS}, just as your survey tool exported it. "
            "It is held in memory while you work, and never saved."
        )
        show_failure()
    with right:
        st.subheader("Or try a synthetic sample", anchor=False)
        for sample in SAMPLES:
            button, words = st.columns([2, 3], vertical_alignment="center")
            with button:
                _start_on(_sample_button(sample, "first-sample"))
            words.caption(sample.description)
    # The browser takes a second over Plotly's script. An unseen chart has it do so now, while the
    # visitor looks for their file, and not at their first drop.
    st.plotly_chart({"data": [{"type": "bar"}]}, key="preload")


def another() -> None:
    """Swap the survey for another file or a sample."""
    _start_on(uploaded("Use another file", "survey-file"))
    _start_on(sampled("survey-sample"))


def sampled(key: str) -> File | None:
    """A menu of the samples, which closes once one is chosen."""
    held = state.work()
    with st.popover("Samples", type="tertiary", key=f"{key}-{held.uploads}"):
        chosen = [_sample_button(sample, key) for sample in SAMPLES]
    return next(filter(None, chosen), None)


def _sample_button(sample: SampleSurvey, key: str) -> File | None:
    if not st.button(sample.title, width="stretch", key=f"{key}-{sample.path.stem}"):
        return None
    state.work().uploads += 1
    return File(sample.path.name, sample.path.read_bytes(), is_sample=True)


def _start_on(file: File | None, options: ReadOptions | None = None) -> None:
    if file:
        files().waiting = (file, options or ReadOptions())
        st.rerun()


def open_waiting() -> None:
    """Read the file that was chosen. A click that cuts the reading short only puts it off."""
    held = files()
    with st.container():
        if held.waiting:
            file, before = held.waiting[0], state.source()
            place = st.empty()
            if len(file.content) >= apart.LARGE:
                place.button("Stop reading", on_click=state.drop_draft, args=(Files,))
            open_file(*held.waiting)
            held.waiting = None
            place.empty()
            if file.is_sample and not (before and before.file is file) and state.spec().outcome:
                st.switch_page(pages.script("drivers"))


def show_failure() -> None:
    """Why the last file was refused, with the means to try it another way."""
    held = files()
    if held.failed is None:
        return
    file, tried, reason = held.failed
    source = state.source()
    still = f"\n\nYou are still working on {plain(source.survey.name)}." if source else ""
    st.error(plain(reason) + still)
    with st.container(horizontal=True):
        with st.expander("Try reading it another way"):
            sheets = source.survey.sheets if source and file is source.file else ()
            options = read_options("retry", tried, sheets)
        if st.button("Dismiss", type="tertiary"):
            held.failed = None
            st.rerun()
    if options:
        _start_on(file, options)


def reread() -> None:
    """Overrides for the file in use."""
    source = state.need_source()
    if source.earlier or source.file is None:
        st.write("To read the first file another way, remove the later waves first.")
        return
    st.caption("These are detected. Set one only if the preview looks wrong.")
    if options := read_options("reread", source.survey.read, source.survey.sheets):
        _start_on(source.file, options)


def read_options(key: str, now: ReadOptions, sheets: tuple[str, ...]) -> ReadOptions | None:
    """A form for sheet, header row and encoding. Returns them when it is sent."""
    with st.form(key, border=False):
        with st.container(horizontal=True):
            names = list(dict.fromkeys([*sheets, *filter(None, [now.sheet])]))
            sheet = st.selectbox(
                "Sheet",
                names,
                names.index(now.sheet) if now.sheet else None,
                placeholder="Detect",
                accept_new_options=not sheets,
                help="For an Excel workbook: the sheet that holds the answers.",
            )
            header_row = st.number_input(
                "Header row",
                min_value=1,
                value=now.header_row,
                placeholder="Detect",
                help="The row that holds the column names, counting from 1.",
            )
            encodings = list(dict.fromkeys([*ENCODINGS, *filter(None, [now.encoding])]))
            encoding = st.selectbox(
                "Encoding",
                encodings,
                encodings.index(now.encoding) if now.encoding else None,
                format_func=lambda name: ENCODINGS.get(name, name),
                placeholder="Detect",
                help="For a CSV file whose accents or letters look wrong.",
            )
        sent = st.form_submit_button("Read again")
    return ReadOptions(sheet=sheet, header_row=header_row, encoding=encoding) if sent else None
