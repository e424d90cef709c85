"""Small wrappers that keep users' text inert."""

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from treeviz.data.samples import SAMPLES
from treeviz.draw.charts.base import Figure
from treeviz.engine.recipes import Recipe
from treeviz.errors import TreevizError
from treeviz.files.writing import as_csv, with_clock_times
from treeviz.messages import Message, Text, msg, shorten, tr
from treeviz.phrase.document import Block, Paragraph, as_html
from treeviz.phrase.escape import for_markdown
from treeviz.phrase.notation import Locale
from treeviz.phrase.scores import left_out
from treeviz.phrase.tables import frame_grid
from treeviz.ui.server.patches import bundles
from treeviz.ui.server.session import current, perform
from treeviz.ui.widgets import components, controls
from treeviz.workspace.actions import actions
from treeviz.workspace.actions.actions import Action
from treeviz.workspace.state.view import View

MAX_ROWS_SHOWN = 1_000
MAX_ROWS_PRESENTED = 30  # whole, without scrolling
MAX_CELLS_SHOWN = 50_000


def show(*blocks: Block, is_linked: bool = False, **options: Any) -> None:
    if blocks:
        st.html(as_html(blocks, is_linked=is_linked), **options)


def line_by_line(*blocks: Block) -> None:
    """While presenting, each block waits for its turn."""
    with st.container(key="lines"):
        show(*blocks)


def lead(text: Text) -> None:
    show(Paragraph(text, "lead"))


def aside(text: Text) -> None:
    show(Paragraph(text, "aside"))


def warning(text: Text) -> None:
    """Shows nothing if there is no text."""
    if text:
        show(Paragraph(text, "wrong"))


def notice(text: Text) -> DeltaGenerator:
    """Returns the place for its buttons."""
    line = st.container(horizontal=True, vertical_alignment="center")
    with line:
        show(Paragraph(text, "notice"))
    return line


def offer_example(lack: Text, example: View) -> bool:
    """If this table has a `lack` that hides the page's point, say so and offer a sample. Tell whether that was done."""
    view = current().view
    if not lack or view.data == example.data or view.lesson or view.present:
        return False
    with notice(lack):
        title = msg("See it on {table}", table=SAMPLES[example.data].title)
        controls.button(title, actions.open_example(example), type="primary", key="example")
    return True


def problem(text: object) -> None:
    st.error(for_markdown(text), icon=":material/error:")


@contextmanager
def catching() -> Iterator[None]:
    """A refusal is shown in place of what is left to draw."""
    try:
        yield
    except TreevizError as error:
        problem(error)


def label(text: object, most: int = 40) -> str:
    return for_markdown(shorten(str(text), most))


def full_label(text: str) -> str | None:
    """For hovering, where `label` has shortened it."""
    return None if shorten(text) == text else for_markdown(text)


def plot(figure: Figure, key: str, on_click: Callable[[float], None] | None = None, fills_window: bool = False) -> None:
    """A click on a point gives its x. If it `fills_window`, it takes the height that is left on the first screen."""
    data = {**figure._asdict(), "plotly": bundles.link(bundles.PLOTLY), "isClickable": bool(on_click)}
    components.mount("chart", key, data | {"fillsWindow": fills_window}, is_isolated=False, action=on_click)


def chart(draw: Callable[..., Figure], *arguments: Hashable, fills_window: bool = False) -> None:
    plot(current().cache.render(draw, *arguments), f"chart.{draw.__name__}", fills_window=fills_window)


def rows(
    frame: pd.DataFrame, key: str, height: int = 380, last_first: int = 0, has_decimal_commas: bool = False
) -> None:
    """The first rows of a table, numbered from 1, and all of them to download.

    On screen the `last_first` columns at its end are put in front, where they are seen without scrolling.
    """
    most = min(MAX_ROWS_SHOWN, MAX_CELLS_SHOWN // frame.shape[1])
    columns = np.roll(np.arange(frame.shape[1]), last_first)
    if current().view.present and len(frame) <= MAX_ROWS_PRESENTED:
        show(frame_grid(frame.iloc[:, columns], MAX_ROWS_PRESENTED))
        return
    head = with_clock_times(frame.iloc[:most, columns])
    st.dataframe(head.set_axis(np.asarray(head.index) + 1), height=min(height, 36 + 33 * len(head)), placeholder="–")
    with st.container(horizontal=True, vertical_alignment="center"):
        download(
            msg("Download as CSV"), lambda: as_csv(frame, has_decimal_commas), f"{key}.csv", "text/csv", type="tertiary"
        )
        if len(frame) > most:
            aside(msg("Showing the first {count:,} of {total:,} rows.", count=most, total=len(frame)))


def download(title: Text, make: Callable[[], bytes | str], name: str, media_type: str, **options: Any) -> None:
    locale = Locale()

    def later() -> bytes | str:
        """On another thread, once the button is pressed."""
        with locale.speaking():
            return make()

    st.download_button(
        str(title),
        later,
        name,
        media_type,
        f"download.{name}",
        on_click="ignore",
        icon=":material/download:",
        **options,
    )


def order(key: str, titles: Sequence[str], hint: Text, action: Callable[[list[str]], Action]) -> None:
    """A list to put in order. A late message about another list is dropped."""

    def take(event: Mapping[str, Any]) -> None:
        if sorted(event["order"]) == sorted(titles):
            perform(action(event["order"]))

    words = {"hint": str(hint), "earlier": tr("Move up"), "later": tr("Move down")}
    components.mount("order", key, {"order": titles, "words": words}, action=take)


def feature_names(features: Sequence[int]) -> dict[int, str]:
    names = current().schema.names
    return {feature: names[feature] for feature in features}


def sampling_note() -> None:
    study = current()
    if study.repeatable.size < study.parts.training.size:
        aside(
            msg(
                "This uses a sample of {count:,} of the {total:,} training rows.",
                count=study.repeatable.size,
                total=study.parts.training.size,
            )
        )


def left_out_note(sentence: Message, recipe: Recipe) -> None:
    """Says what of the tree in use is {missing} from something that was grown by this recipe instead."""
    study = current()
    if text := left_out(sentence, recipe, study.recipe, study.grown.origin):
        notice(text)
