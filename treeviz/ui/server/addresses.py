"""This module finds the address under which a classroom can open the app."""

import ipaddress
import socket
from urllib.parse import urlsplit

import psutil
import streamlit as st

from treeviz.ui.server.hosts import is_loopback, page_url

# A school's or a home's network is likelier to be in these blocks than Docker's or a VPN's is.
_LIKELY_BLOCKS = ipaddress.ip_network("192.168.0.0/16"), ipaddress.ip_network("10.0.0.0/8")


def own_addresses() -> list[str]:
    """List this computer's IPv4 addresses on the networks that it is connected to, the likeliest first."""
    is_up = {name for name, state in psutil.net_if_stats().items() if state.isup}
    cards = (each for name, card in psutil.net_if_addrs().items() if name in is_up for each in card)
    found = {ipaddress.IPv4Address(each.address) for each in cards if each.family == socket.AF_INET}
    usable = (address for address in found if not (address.is_loopback or address.is_link_local))
    return list(
        map(str, sorted(usable, key=lambda address: ([address not in each for each in _LIKELY_BLOCKS], address)))
    )


def bases_for_room(base: str, listening: str | None, allowed: list[str]) -> list[str]:
    """Return the URLs under which other computers can open the app that the teacher has open at `base`.

    There are none if the server listens on this computer alone, or answers only to names that the teacher is not using.
    """
    parts = urlsplit(base)
    if not is_loopback(parts.hostname or "localhost"):
        return [base]
    if is_loopback(listening or "") or allowed:
        return []
    port = f":{parts.port}" if parts.port else ""
    return [parts._replace(netloc=address + port).geturl() for address in own_addresses()]


def base_of_page(path: str) -> str:
    """Return the URL of the app as this browser has it open, without the `path` of the open page."""
    return page_url().rstrip("/").removesuffix(f"/{path}")


def room_bases(base: str) -> list[str]:
    return bases_for_room(base, st.get_option("server.address"), st.get_option("server.allowedHosts"))
