"""These classes declare the data that Python gives to the components' scripts.

Pass an instance to `components.mount`, and name its class in the script as `frame.js` does. `make lint` writes the
classes out as TypeScript types, so it fails if a script reads a field that is not here, or takes it for another type.
"""

from typing import Any

import msgspec


class ComponentData(msgspec.Struct, frozen=True, rename="camel"):
    """A subclass holds one component's data, or a part of them. A script reads `sidebar_title` as `sidebarTitle`."""


class FrameData(ComponentData, frozen=True):
    sidebar_title: str  # shown on a phone, beside the button that opens the sidebar


class SpareKeyData(ComponentData, frozen=True):
    name: str  # under which the browser keeps its key
    offered: str  # the key for a browser that has none yet


class InvitationData(ComponentData, frozen=True):
    qr_code: str  # the URL of its picture
    address: str
    code: str
    before_address: str
    before_code: str
    qr_title: str


class WaterfallData(ComponentData, frozen=True):
    markup: str  # written by the templates, which have escaped the user's text


class BarData(ComponentData, frozen=True):
    name: str
    votes: int
    is_winner: bool


class VotesData(ComponentData, frozen=True):
    invitation: InvitationData
    bars: list[BarData]
    caption: str


class TieData(ComponentData, frozen=True):
    feature: int
    title: str


class PanelData(ComponentData, frozen=True):
    """The Scores tab shows these parts of one node, in this order. The templates have escaped its markup."""

    node: int
    way: list[Any]  # names the node in the actions that are sent back
    why: str
    ties: list[TieData]
    rows: dict[str, Any] | None
    how_mixed: str
    chart: dict[str, Any] | None
    remarks: str


class LookAheadData(ComponentData, frozen=True):
    path: str
    ticket: str
    nodes: int


class ScoresData(ComponentData, frozen=True):
    tree: str  # its fingerprint, by which the canvas names it too
    panel: PanelData
    height: int
    look_ahead: LookAheadData | None
