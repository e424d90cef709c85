"""Small wrappers that keep users' text inert, and widgets in step with the view."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import Any, TypeVar

import numpy as np
import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from treeviz.render.charts.base import Figure
from treeviz.render.document import Block, Paragraph, as_html
from treeviz.render.escape import as_csv, for_markdown
from treeviz.ui import state
from treeviz.ui.study import current
from treeviz.wording import shorten

Subject = TypeVar("Subject")

MOST_ROWS_SHOWN = 1_000
MOST_CELLS_SHOWN = 50_000
_CHART_CONFIG = {"displayModeBar": False}


def show(*blocks: Block) -> None:
    if blocks:
        st.html(as_html(blocks))


def lead(text: str) -> None:
    show(Paragraph(text, "lead"))


def aside(text: str) -> None:
    show(Paragraph(text, "aside"))


def problem(text: object) -> None:
    st.error(for_markdown(text), icon=":material/error:")


def label(text: object) -> str:
    return for_markdown(shorten(str(text)))


def full_label(text: str) -> str | None:
    """For hovering, where `label` has shortened it."""
    return None if shorten(text) == text else for_markdown(text)


def plot(figure: Figure, key: str, **options: Any) -> None:
    st.plotly_chart(figure, key=key, config=_CHART_CONFIG, **options)


def chart(draw: Callable[..., Figure], *arguments: Hashable) -> None:
    plot(current().memory.recall(draw, *arguments), f"chart.{draw.__name__}")


def rows(frame: pd.DataFrame, key: str, height: int = 380) -> None:
    """The first rows of a table, numbered from 1, and all of them to download."""
    most = min(MOST_ROWS_SHOWN, MOST_CELLS_SHOWN // frame.shape[1])
    head = frame.head(most)
    st.dataframe(head.set_axis(np.asarray(head.index) + 1), height=min(height, 36 + 33 * len(head)), placeholder="–")
    with st.container(horizontal=True, vertical_alignment="center"):
        download("Download as CSV", lambda: as_csv(frame), f"{key}.csv", "text/csv", type="tertiary")
        if len(frame) > most:
            aside(f"Showing the first {most:,} of {len(frame):,} rows.")


def download(title: str, make: Callable[[], bytes | str], name: str, media_type: str, **options: Any) -> None:
    st.download_button(
        title, make, name, media_type, f"download.{name}", on_click="ignore", icon=":material/download:", **options
    )


def held(key: str, value: object, on_change: Callable[[Any], None]) -> dict[str, Any]:
    """Arguments that make a widget show `value`, and report what the user changes it to."""
    if key not in st.session_state or st.session_state[key] != value:
        st.session_state[key] = value
    return {"key": key, "on_change": lambda: on_change(st.session_state[key])}


def bound(name: str, value: object) -> dict[str, Any]:
    """The same, for one key of the view."""
    return held(f"view.{name}", value, lambda chosen: state.update(**{name: chosen}))


def per_table(name: str, *context: Hashable) -> dict[str, Any]:
    """Arguments for a widget whose options depend on the table, and which starts afresh with another."""
    return {"key": f"{name}.{hash((current().schema, *context))}", "persist_state": "session"}


def pick(title: str, names: Mapping[Any, str], widget: Callable[..., Any] = st.selectbox, **options: Any) -> Any:
    """A list's entries are plain text, so they need no escaping."""
    if report := options.get("on_change"):
        # The browser knows an option by its name, which may change. So it is sent anew, and an old one is ignored.
        key = options["key"]
        st.session_state[key] = st.session_state[key]
        options["on_change"] = lambda: report() if st.session_state[key] in names else None
    return widget(title, list(names), format_func=lambda option: names.get(option, ""), **options)


def feature_names(features: Sequence[int]) -> dict[int, str]:
    names = current().schema.names
    return {feature: names[feature] for feature in features}


def chosen_tab(titles: Mapping[str, str]) -> str:
    """The address names one tab, so each page remembers its own."""
    tab, first, last_open = current().view.tab, next(iter(titles)), state.session().tabs
    tab = tab if tab in titles else last_open.get(first, first) if tab else first
    last_open[first] = tab if tab in titles else first
    return last_open[first]


def tabs(titles: Mapping[str, str]) -> tuple[str, DeltaGenerator]:
    """Tabs whose choice is part of the address. Only the open one is drawn."""
    names, chosen = {title: name for name, title in titles.items()}, chosen_tab(titles)
    arguments = held(f"tabs.{next(iter(titles))}", titles[chosen], lambda title: state.update(tab=names[title]))
    return chosen, st.tabs(list(names), **arguments)[list(titles).index(chosen)]


def panels(choices: Mapping[str, tuple[str, Callable[[Subject], str | None]]], subject: Subject) -> None:
    """Tabs that each run a panel. What the panel returns is the headline above them."""
    first_line = st.empty()
    tab, body = tabs({name: title for name, (title, _) in choices.items()})
    with body:
        answer = choices[tab][1](subject)
    if answer:
        with first_line:
            lead(answer)


def sampling_note() -> None:
    study = current()
    if len(study.repeatable) < len(study.parts.training):
        aside(f"This uses a sample of {len(study.repeatable):,} of the {len(study.parts.training):,} training rows.")


def pinned_note() -> None:
    if pinned := current().state.pinned:
        aside(f"This is about the tree that the algorithm grows, not {pinned.origin}.")


def stepper(name: str, step: int, last: int, go_to: Callable[[int], None]) -> None:
    """Back and Forward."""
    st.button(
        "Back", f"{name}.back", on_click=go_to, args=(step - 1,), icon=":material/chevron_left:", disabled=step <= 0
    )
    st.button(
        "Forward",
        f"{name}.forward",
        on_click=go_to,
        args=(step + 1,),
        icon=":material/chevron_right:",
        disabled=step >= last,
    )
