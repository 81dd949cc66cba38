"""Streamlit's entry. `cnercoref serve` starts it."""

import streamlit as st

from app import jobs, queries, selection, widgets
from cnercoref_core.errors import InputError
from cnercoref_core.resources import ASSETS, ROOT

PAGES = ("overview", "classes", "domains", "coverage", "errors", "causes", "compare", "improve", "labels", "data")
THEME = ASSETS / "theme"

pages = {name: st.Page(ROOT / "pages" / f"{name}.py", title=name.title(), default=name == PAGES[0]) for name in PAGES}
page = st.navigation(list(pages.values()), position="top")
st.session_state["pages"] = pages
st.set_page_config(page_title=f"{page.title} · CNER-Coref", page_icon=THEME / "icon.svg", layout="wide")
st.logo(THEME / "logo.svg", size="medium")
st.html(THEME / "page.css")

selection.restore()
try:
    queries.begin()
    if page.title != "Data":
        jobs.show(outcomes=False)
    page.run()
except InputError as error:
    st.error(widgets.plain(error), icon=":material/error:")
except widgets.NothingToShow as nothing:
    widgets.empty_state(*nothing.args)
selection.publish()
