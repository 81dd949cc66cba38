"""The one selection that all pages share. It lives in the URL, so a view can be sent to a colleague."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any
from urllib.parse import parse_qsl, urlencode

import streamlit as st

from app.widgets import plain

# A link to a view keeps what is being looked at, and drops the filters of the view that it leaves.
_SUBJECT = ("dataset", "system", "mode")
_NONE_CHOSEN = "\n"  # No name holds a line break, so it also separates several.


def restore() -> None:
    """Begin a run. The navigation bar empties the URL, which then gets the last selection back."""
    if st.query_params or "selection" not in st.session_state:
        st.session_state["selection"] = st.query_params.to_dict()


def publish() -> None:
    """End a run. The URL is written once, and only if it changed, since each write is a step in the history."""
    if st.query_params.to_dict() != _values():
        st.query_params.from_dict(_values())


def get(name: str, default: str = "") -> str:
    return _values().get(name, default)


def put(name: str, value: str) -> None:
    if value:
        _values()[name] = value
    else:
        _values().pop(name, None)


def pick(
    label: str,
    name: str,
    options: Sequence[str],
    *,
    default: str | None = None,
    any_label: str = "",
    format_func: Callable[[str], str] = str,
    buttons: bool = False,
    **settings: Any,
) -> str:
    """A drop-down list, or a row of buttons, bound to `name` in the URL. `any_label` adds a first choice of "".

    A value that is not on offer gives way to the default, or else to the first option.
    """
    choices = ["", *options] if any_label else list(options)
    value = next(choice for choice in (get(name) or None, default, choices[0]) if choice in choices)
    # A filter's default is not a choice: the first document, shown on one page, must not filter the next.
    put(name, value if name in _SUBJECT or value == get(name) else "")

    def show(choice: str) -> str:
        text = format_func(choice) if choice else any_label
        return plain(text) if buttons else text

    bound = _bind(name, value) | settings
    if buttons:
        st.segmented_control(label, choices, format_func=show, required=True, **bound)
    else:
        st.selectbox(label, choices, format_func=show, **bound)
    return value


def pick_several(label: str, name: str, options: Sequence[str], default: Sequence[str], **settings: Any) -> list[str]:
    """Several of the options, in the order in which they were chosen."""
    chosen = [choice for choice in dict.fromkeys(get(name).split("\n")) if choice in options]
    if not chosen and get(name) != _NONE_CHOSEN:
        chosen = list(default)
    st.multiselect(label, options, **_bind(name, chosen), **settings)
    return chosen


def search(label: str, name: str, **settings: Any) -> str:
    st.text_input(label, **_bind(name, get(name)), **settings)
    return get(name).strip()


def get_number(name: str) -> int | None:
    text = get(name)
    return int(text) if text.isdecimal() and len(text) < 10 else None


def page_number(label: str, name: str, pages: int, default: int = 1, **settings: Any) -> int:
    """A number from 1 to `pages`, bound to the URL. Any other change of the selection sets it back."""
    number = min(get_number(name) or default, pages)
    put(name, str(number) if number > 1 else "")
    st.session_state.setdefault("page numbers", set()).add(name)
    st.number_input(
        f"{label} (of {pages:,})", 1, pages, disabled=pages == 1, width=130, **_bind(name, number) | settings
    )
    return number


def link(page: str, label: str, values: Mapping[str, str] | None = None, **settings: Any) -> None:
    """A link to a page, such as "errors", with these values selected. The label is Markdown."""
    st.page_link(_script(page), label=label, query_params=_destination(values), **settings)


def go(page: str, values: Mapping[str, str] | None = None) -> None:
    """Leave for a page at once, as `link` does on a click."""
    st.switch_page(_script(page), query_params=_destination(values))


def address(page: str, values: Mapping[str, str] | None = None) -> str:
    """Where `link` leads, for a link in HTML."""
    return f"{page}?{urlencode(_destination(values))}"


def follow(clicked: str | None) -> None:
    """Leave for an `address`, if one was clicked."""
    page, _, query = (clicked or "").partition("?")
    if page in st.session_state["pages"]:
        st.switch_page(_script(page), query_params=dict(parse_qsl(query)))


def _script(page: str) -> Any:
    return st.session_state["pages"][page]


def _destination(values: Mapping[str, str] | None) -> dict[str, str]:
    wanted = {name: get(name) for name in _SUBJECT} | dict(values or {})
    return {name: value for name, value in wanted.items() if value}


def _values() -> dict[str, str]:
    return st.session_state["selection"]


def _bind(name: str, value: object) -> dict[str, Any]:
    key = f"pick-{name}"
    st.session_state[key] = value

    def changed() -> None:
        chosen = st.session_state[key]
        for place in ("at", *st.session_state.get("page numbers", ())):
            put(place, "")
        put(name, ("\n".join(chosen) or _NONE_CHOSEN) if isinstance(chosen, list) else str(chosen or ""))
        publish()

    return {"key": key, "on_change": changed}
