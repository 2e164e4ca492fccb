"""An app with the real upkeep, which prints each use of the temporary folder and each release."""

import sys
import tempfile
import weakref

import streamlit as st

from shapley_core.ui.server import housekeeping

TEMPORARY = tempfile.gettempdir()


def report_temporary_files(event, arguments):
    if event == "open" and str(arguments[0]).startswith(TEMPORARY):
        print("TEMPORARY FILE", arguments[0], flush=True)


def screen():
    upload = st.file_uploader("Survey")
    if upload and "answers" not in st.session_state:
        st.session_state["answers"] = answers = set(upload.getvalue().decode().split())
        weakref.finalize(answers, print, "FREED", flush=True)
    st.write(f"Holding {len(st.session_state.get('answers', ()))} answers")
    if st.button("Fail"):
        float(min(st.session_state["answers"]))


def main():
    pages = [st.Page(screen), st.Page(lambda: None, title="Other", url_path="other")]
    st.navigation(pages, position="top").run()


sys.addaudithook(report_temporary_files)
app = st.App(main, lifespan=housekeeping.lifespan)
