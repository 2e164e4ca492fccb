"""Where the app and its assets are: inside an installed wheel, or beside a checkout's package."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent

APP = _PACKAGE / "_app" if (_PACKAGE / "_app").is_dir() else _PACKAGE.parent
"""The folder that holds app.py, pages/, assets/ and .streamlit/."""

ASSETS = APP / "assets"
