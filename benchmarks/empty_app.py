"""The least that Streamlit can do in answer to a click: the yardstick for the app's waits."""

import streamlit as st

st.button("Rerun")
st.session_state["runs"] = st.session_state.get("runs", 0) + 1
st.text(f"Run {st.session_state['runs']}")
