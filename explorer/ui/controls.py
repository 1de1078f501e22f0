"""Controls whose value lives on the tab state, so that it outlasts a page switch and a reload."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any
from uuid import uuid4

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from explorer.ui.callbacks import Callback
from explorer.ui.session import tab_state


@dataclass(frozen=True)
class Setting[T]:
    name: str
    value: T
    change: Callable[[T], object]


def remembered[T](name: str, default: T, among: Collection[T] | None = None) -> Setting[T]:
    """One of the tab's choices. Until the visitor makes it, and while it is not on offer, it follows `default`."""
    choices = tab_state().choices
    value = choices.get(name, default)
    is_valid = type(value) is type(default) and (among is None or value in among)
    return Setting(name, value if is_valid else default, partial(choices.__setitem__, name))


def first_of[T](name: str, options: Collection[T]) -> Setting[T]:
    return remembered(name, next(iter(options)), options)


@dataclass
class _Widget:
    key: str
    first_value: Any
    value: Any


def _widget_for(setting: Setting[Any]) -> _Widget:
    """When the app changes a value, a new widget shows it: the old one may still report what it held before."""
    widgets: dict[str, _Widget] = st.session_state.setdefault("widgets", {})
    widget = widgets.get(setting.name)
    if widget is None or widget.key not in st.session_state or widget.value != setting.value:
        widget = widgets[setting.name] = _Widget(f"{setting.name}-{uuid4().hex}", setting.value, setting.value)
    return widget


def _wiring(setting: Setting[Any]) -> dict[str, Any]:
    widget = _widget_for(setting)

    def changed() -> None:
        before, widget.value = widget.value, st.session_state[widget.key]
        # An emptied field gets its value back. Just after a page switch, Streamlit reports unchanged widgets too.
        if widget.value not in (None, before):
            setting.change(widget.value)

    return {"key": widget.key, "on_change": tab_state().callbacks.keep(widget.key, changed)}


def _titles(options: Collection[Any]) -> dict[str, Any]:
    return {"format_func": options.__getitem__} if isinstance(options, Mapping) else {}


def menu[T](label: str, options: Collection[T], setting: Setting[T], **more: Any) -> T:
    """Here and below, `options` may be a dict of their titles."""
    listed = list(options)
    index = listed.index(setting.value) if setting.value in listed else None
    st.selectbox(label, listed, index, **_wiring(setting), **_titles(options), **more)
    return setting.value


def buttons[T](label: str, options: Collection[T], setting: Setting[T], kind: Any = st.segmented_control) -> T:
    wiring = _wiring(setting) | _titles(options)
    kind(label, list(options), default=setting.value, required=True, label_visibility="collapsed", **wiring)
    return setting.value


def several(label: str, options: list[str], setting: Setting[list[str]], **more: Any) -> list[str]:
    shown = [each for each in setting.value if each in options]
    st.multiselect(label, options, shown, **_wiring(Setting(setting.name, shown, setting.change)), **more)
    return shown


def field[T](kind: Callable[..., Any], label: str, setting: Setting[T], **more: Any) -> T:
    """`kind` is any widget that takes a `value`, such as `st.text_input` or `st.toggle`."""
    kind(label, value=setting.value, **_wiring(setting), **more)
    return setting.value


def search_box(label: str, setting: Setting[str], hint: str, **more: Any) -> str:
    return field(st.text_input, label, setting, placeholder=hint, type="search", label_visibility="collapsed", **more)


def number_box(label: str, setting: Setting[int], least: int, most: int, **more: Any) -> int:
    return field(st.number_input, label, setting, min_value=least, max_value=most, **more)


def in_a_row(**more: Any) -> DeltaGenerator:
    return st.container(horizontal=True, vertical_alignment="center", **more)


def button(label: str, key: str, act: Callback, **more: Any) -> None:
    """`act` is called before the page is drawn."""
    st.button(label, key=key, on_click=tab_state().callbacks.keep(key, act), **more)


def open_tab(titles: Collection[str], setting: Setting[str]) -> DeltaGenerator:
    """The container of the tab that `setting` names. The others stay empty."""
    wiring = _wiring(setting)
    # A tab bar whose default changed would be drawn afresh, and lose the focus.
    first = st.session_state["widgets"][setting.name].first_value
    return st.tabs(list(titles), default=first, **wiring)[list(titles).index(setting.value)]


def page_of(name: str, listing: object) -> Setting[int]:
    """A table's page, counted from 1. It starts again when `listing`, which says what the table holds, changes."""
    choices, mark = tab_state().choices, str(hash(listing))
    if choices.get(f"{name}-of") != mark:
        choices |= {name: 1, f"{name}-of": mark}
    return remembered(name, 1)


def pager(rows: int, rows_a_page: int, setting: Setting[int]) -> None:
    if rows > rows_a_page:
        st.pagination(-(-rows // rows_a_page), default=setting.value, max_visible_pages=5, **_wiring(setting))
