"""What every connection made with aiohttp needs, and the library does not supply."""

import ssl
from functools import cache
from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass

import certifi


@cache
def tls_context() -> ssl.SSLContext:
    """Trusts the system's authorities and Mozilla's, since python.org's Python on macOS comes with none."""
    context = ssl.create_default_context()
    context.load_verify_locations(certifi.where())
    return context


def proxy_for(url: str) -> str | None:
    """The environment's proxy, unless `NO_PROXY` names the server."""
    server = urlsplit(url)
    proxy = None if proxy_bypass(server.netloc) else getproxies().get(server.scheme)
    return proxy and (proxy if "://" in proxy else f"http://{proxy}")
