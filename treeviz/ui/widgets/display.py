"""These functions show text, tables and charts. They escape the visitor's text, so it is never read as markup."""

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
from treeviz.ui.server import downloads, static
from treeviz.ui.server.session import current, own, perform
from treeviz.ui.widgets import components, controls
from treeviz.workspace.actions import table_actions
from treeviz.workspace.actions.action import Action
from treeviz.workspace.state.view import View

MAX_ROWS_SHOWN = 1_000
MAX_ROWS_PRESENTED = 30  # A presentation shows a table of up to this many rows whole.
MAX_CELLS_SHOWN = 50_000
_ROW_HEIGHT, _HEADER_HEIGHT = 26, 35  # pixels; the header's includes the table's borders


def show(*blocks: Block, is_linked: bool = False, **options: Any) -> None:
    """Show paragraphs, headings and other blocks of a document as HTML."""
    if blocks:
        st.html(as_html(blocks, is_linked=is_linked), **options)


def line_by_line(*blocks: Block) -> None:
    """Show blocks that a presentation uncovers one at a time."""
    with st.container(key="lines"):
        show(*blocks)


def lead(text: Text) -> None:
    """Show the page's headline, the prominent sentence that states its finding."""
    show(Paragraph(text, "lead"))


def aside(text: Text) -> None:
    """Show a side remark, such as a hint or a caveat, in small, faint type."""
    show(Paragraph(text, "aside"))


def warning(text: Text) -> None:
    """Show a warning, or nothing if the text is empty."""
    if text:
        show(Paragraph(text, "wrong"))


def notice(text: Text) -> DeltaGenerator:
    """Show a notice, and return the container beside it for any buttons."""
    line = st.container(horizontal=True, vertical_alignment="center")
    with line:
        show(Paragraph(text, "notice"))
    return line


def offer_example(reason: Text, example: View) -> bool:
    """Offer to open an example if the current table cannot show the page's point, and tell whether it was offered.

    `reason` says what the table lacks, and is empty if it lacks nothing. Nothing is offered on the example's own table,
    in a lecture or in a presentation.
    """
    view = current().view
    if not reason or view.data == example.data or view.lesson or view.present:
        return False
    with notice(reason):
        title = msg("See it on {table}", table=SAMPLES[example.data].title)
        controls.button(title, table_actions.open_example(example), type="primary", key="example")
    return True


def problem(text: object) -> None:
    """Show an error message."""
    st.error(for_markdown(text), icon=":material/error:")


@contextmanager
def catching() -> Iterator[None]:
    """Catch a `TreevizError`, and show its message in place of whatever the block had left to draw."""
    try:
        yield
    except TreevizError as error:
        problem(error)


def label(text: object, max_length: int = 40) -> str:
    """Shorten and escape a text for a widget's label, which Streamlit reads as Markdown."""
    return for_markdown(shorten(str(text), max_length))


def full_label(text: str) -> str | None:
    """Return the whole text for a tooltip if `label` would shorten it, and otherwise None."""
    return None if shorten(text) == text else for_markdown(text)


def chart_data(figure: Figure, fills_window: bool) -> dict[str, object]:
    """Return what `chart.js` needs to draw a figure."""
    return {**figure._asdict(), "plotly": static.PLOTLY_URL, "fillsWindow": fills_window}


def plot(figure: Figure, key: str, on_click: Callable[[float], None] | None = None, fills_window: bool = False) -> None:
    """Show a chart. A click on a point calls `on_click` with its x.

    With `fills_window`, the chart takes the height that is left on the first screen.
    """
    data = chart_data(figure, fills_window) | {"isClickable": bool(on_click)}
    components.mount("chart", key, data, is_isolated=False, action=on_click)


def chart(draw: Callable[..., Figure], *arguments: Hashable, fills_window: bool = False) -> None:
    """Show the figure that `draw(*arguments)` returns, and cache it."""
    plot(current().cache.render(draw, *arguments), f"chart.{draw.__name__}", fills_window=fills_window)


def rows(frame: pd.DataFrame, key: str, lines: int = 13, last_first: int = 0, has_decimal_commas: bool = False) -> None:
    """Show the first rows of a table, numbered from 1, with a button that downloads all of them.

    `lines` rows are seen without scrolling. So are the last `last_first` columns, which are moved to the front.
    """
    max_rows = min(MAX_ROWS_SHOWN, MAX_CELLS_SHOWN // frame.shape[1])
    columns = np.roll(np.arange(frame.shape[1]), last_first)
    if current().view.present and len(frame) <= MAX_ROWS_PRESENTED:
        show(frame_grid(frame.iloc[:, columns], MAX_ROWS_PRESENTED, [current().schema.target.name]))
        return
    head = with_clock_times(frame.iloc[:max_rows, columns])
    st.dataframe(
        head.set_axis(pd.Index(np.asarray(head.index) + 1, name="#")),
        height=_HEADER_HEIGHT + _ROW_HEIGHT * min(lines, len(head)),
        row_height=_ROW_HEIGHT,
        placeholder="–",
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        download(
            msg("Download as CSV"), lambda: as_csv(frame, has_decimal_commas), f"{key}.csv", "text/csv", type="tertiary"
        )
        if len(frame) > max_rows:
            aside(msg("Showing the first {count:,} of {total:,} rows.", count=max_rows, total=len(frame)))


def download(
    title: Text,
    make: Callable[[], bytes | str],
    name: str,
    media_type: str,
    action: Action | None = None,
    **options: Any,
) -> None:
    """Draw a button that downloads the result of `make`, which is called only when the button is pressed.

    Making the file also takes the `action`, if there is one. A run at that moment could lose the download.
    """
    locale, tab = Locale(), own()
    ticketed_type, validate_ticket = downloads.with_ticket(media_type, st.context.cookies)

    def later() -> bytes | str:
        """Make the file in the page's locale. Streamlit calls this on another thread."""
        with locale.activated():
            content = make()
        if action:
            tab.take_between_runs(action)
        validate_ticket()
        return content

    st.download_button(
        str(title),
        later,
        name,
        ticketed_type,
        options.pop("key", f"download.{name}"),
        on_click="ignore",
        icon=":material/download:",
        **options,
    )


def order(key: str, titles: Sequence[str], hint: Text, move: Callable[[int, int], Action]) -> None:
    """Draw a list that the visitor can reorder. `move` gets an item's position and the one that it is to have.

    Items go by position, since a title may have been changed a moment before. A late message about a list of another
    length is ignored.
    """

    def take(event: Mapping[str, int]) -> None:
        if event["count"] == len(titles) and {event["place"], event["to"]} <= set(range(len(titles))):
            perform(move(event["place"], event["to"]))

    words = {"hint": str(hint), "earlier": tr("Move up"), "later": tr("Move down")}
    components.mount("order", key, {"order": titles, "words": words}, action=take)


def feature_names(features: Sequence[int]) -> dict[int, str]:
    names = current().schema.names
    return {feature: names[feature] for feature in features}


def sampling_note() -> None:
    """Tell the visitor if repeated fitting uses only a sample of the training rows."""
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
    """Tell the visitor which choices behind the tree in use do not apply to something grown by `recipe`.

    The `sentence` has the placeholder `{missing}` for them.
    """
    study = current()
    if text := left_out(sentence, recipe, study.recipe, study.grown.origin):
        notice(text)
