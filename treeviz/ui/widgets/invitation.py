"""An invitation shows a classroom the way to a share: a QR code, and an address with a code to type."""

from urllib.parse import urlencode, urlsplit

import segno
import streamlit as st

from treeviz.messages import msg, tr
from treeviz.phrase.document import Paragraph
from treeviz.ui.server import addresses, hosts, session
from treeviz.ui.widgets import components, display
from treeviz.ui.widgets.component_data import InvitationData
from treeviz.workspace.derived.cache import SHARED
from treeviz.workspace.state.shares import spell_code
from treeviz.workspace.state.url import path_of
from treeviz.workspace.state.values import JOIN

_CHOSEN = "invitation.base"


def _own_base() -> str:
    return addresses.base_of_page(path_of(session.current().view))


def link(path: str = JOIN, **query: str) -> str:
    """Return a link for other computers. Where none can reach the server, it is a link for this one."""
    bases = addresses.room_bases(_own_base()) or [_own_base()]
    chosen = st.session_state.get(_CHOSEN)
    return f"{chosen if chosen in bases else bases[0]}/{path}" + (f"?{urlencode(query)}" if query else "")


def _qr_code(url: str) -> str:
    return segno.make_qr(url, error="m").svg_data_uri(light="#fff", omitsize=True)


def data(code: str) -> InvitationData:
    address = link().removeprefix("http://")  # A browser assumes this much.
    return InvitationData(
        SHARED.get(_qr_code, link(code=code)),
        address,
        spell_code(code),
        tr("Scan, or open"),
        tr("and type"),
        tr("QR code"),
    )


def copy_button(url: str, key: str) -> None:
    """Show a link in full, with a button that copies it."""
    with st.container(key=f"link-{key}", gap="xsmall"):
        display.aside(url)
        components.mount("copy", f"copy.{key}", {"code": url, "title": tr("Copy the link"), "done": tr("Copied")})


def advice(is_brief: bool = False) -> None:
    """Say how to let the classroom in if it cannot reach the server, or offer the choice among several networks."""
    bases = addresses.room_bases(_own_base())
    if len(bases) > 1:
        names = {base: urlsplit(base).netloc for base in bases}
        hint = tr("This computer is on several networks. Choose its address on the one that the class uses.")
        chosen = st.session_state.get(_CHOSEN)
        st.selectbox(
            tr("Address"),
            bases,
            bases.index(chosen) if chosen in bases else 0,
            names.__getitem__,
            help=hint,
            key="address",
            on_change=_choose_base,
        )
    elif not bases and st.get_option("server.allowedHosts"):
        display.warning(msg("This link names only your own computer. Open treeviz under the name that the class uses."))
    elif not bases and hosts.serves_a_room():
        display.warning(msg("This computer is on no network. Join the class's Wi-Fi or start a hotspot, and reload."))
    elif not bases:
        alone = msg("Only this computer can open the link. To let the room in, stop treeviz and start it with:")
        after = msg("Then reload this page. Anyone on your network can then use the app, and this code stays the same.")
        lines = [Paragraph(alone), Paragraph("treeviz --server.address 0.0.0.0", "task")]
        with st.container(key="let-in"):
            display.show(*lines, *([] if is_brief else [Paragraph(after, "aside")]))


def _choose_base() -> None:
    st.session_state[_CHOSEN] = st.session_state.address
