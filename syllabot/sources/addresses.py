"""Which network addresses a stranger's link may reach."""

import socket
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from typing import Any

_NAT64 = ip_network("64:ff9b::/96")
_GLOBAL_IPV6 = ip_network("2000::/3")
# Older Pythons count the first as public. The second is a cloud's host service, in public space.
_NOT_PUBLIC = (ip_network("192.0.0.0/24"), ip_network("168.63.129.16/32"))
REFUSED = -1000  # an error number of our own, since the HTTP client keeps only that of a failed connection


def is_public(address: IPv4Address | IPv6Address) -> bool:
    if isinstance(address, IPv6Address):
        wrapped = IPv4Address(int(address) & 0xFFFFFFFF) if address in _NAT64 else None
        if inner := wrapped or address.ipv4_mapped or address.sixtofour:
            return is_public(inner)
        return address in _GLOBAL_IPV6 and address.is_global
    return address.is_global and not address.is_multicast and not any(address in net for net in _NOT_PUBLIC)


def public_socket(target: tuple[Any, ...]) -> socket.socket:
    """Open a socket for the very address about to be dialled, so that no DNS answer can slip in between."""
    family, kind, protocol, _, address = target
    if not is_public(ip_address(address[0])):
        raise OSError(REFUSED, "not a public address")
    return socket.socket(family, kind, protocol)
