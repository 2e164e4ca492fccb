"""The app's navigation. Each screen is a script in pages/."""

import streamlit as st

from shapley_core.paths import ASSETS
from shapley_core.ui import pages
from shapley_core.ui.server import housekeeping
from shapley_core.ui.widgets import style

ICON = str(ASSETS / "icon.svg")


def main() -> None:
    st.set_page_config(page_title="Shapley Drivers", page_icon=ICON, layout="wide")
    st.logo(ICON)
    style.apply()
    screens = [st.Page(pages.script(name), title=title) for name, title in pages.TITLES.items()]
    page = st.navigation(screens, position="top")
    with housekeeping.imports_paused():
        # Not at the top: the server answers before pandas has been imported.
        from shapley_core.ui.widgets import frame

        with frame.around_screen():
            page.run()


app = st.App(main, lifespan=housekeeping.lifespan)
