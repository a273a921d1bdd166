"""Every connection here goes to a loopback server of the test's own. Other addresses are only classified."""

import asyncio
import gzip
from ipaddress import ip_address

import pytest

from syllabot.domain.limits import FILE_BYTES
from syllabot.domain.source_faults import Fault, Unusable
from syllabot.settings import Settings
from syllabot.sources.addresses import is_public
from syllabot.sources.fetcher import MOST_REDIRECTS
from syllabot.sources.rate_limits import RateLimit, published_limits
from tests.fakes.web import FakeWeb


async def fault_of(fetching):
    with pytest.raises(Unusable) as raised:
        await fetching
    return raised.value.fault


def test_only_public_addresses_are_public():
    private = (
        "127.0.0.1 0.0.0.0 10.1.2.3 172.16.0.1 192.168.1.1 169.254.169.254 100.64.0.1 198.18.0.1 192.0.0.192 "
        "168.63.129.16 224.0.0.1 255.255.255.255 :: ::1 fe80::1 fd00::1 fec0::1 ff02::1 ::ffff:127.0.0.1 "
        "::127.0.0.1 64:ff9b::a00:1 64:ff9b:1::1 2002:7f00:1:: 2001::1 2001:db8::1"
    )
    public = "93.184.216.34 172.32.0.1 2606:2800:220:1::1 ::ffff:93.184.216.34 64:ff9b::5db8:d822"
    assert [text for text in f"{private} {public}".split() if is_public(ip_address(text))] == public.split()


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost", "[::ffff:127.0.0.1]"])
async def test_a_link_to_this_machine_is_never_dialled(web, open_catalog, host):
    url = web.publish("/secret", "secret").replace("127.0.0.1", host)
    assert await fault_of(open_catalog(private_hosts=()).fetcher.get(url)) is Fault.PRIVATE_ADDRESS
    assert not web.requests


async def test_other_spellings_of_this_machine_are_refused_too(web, open_catalog):
    fetcher = open_catalog(private_hosts=()).fetcher
    for host in ("2130706433", "127.1", "0x7f.0.0.1"):
        fault = await fault_of(fetcher.get(web.url.replace("127.0.0.1", host)))
        assert fault in (Fault.PRIVATE_ADDRESS, Fault.BAD_ADDRESS)
    assert not web.requests


async def test_every_hop_is_checked(web, catalog, tmp_path):
    with FakeWeb() as inner:
        hop = web.publish("/hop", "", status=302, headers={"Location": inner.publish("/secret", "secret")})
        assert await fault_of(catalog.fetcher.get(hop, trusting=hop)) is Fault.PRIVATE_ADDRESS
        assert not inner.requests
    to_file = web.publish("/file", "", status=302, headers={"Location": tmp_path.as_uri()})
    assert await fault_of(catalog.fetcher.get(to_file)) is Fault.BAD_ADDRESS
    assert await fault_of(catalog.fetcher.get(str(tmp_path))) is Fault.BAD_ADDRESS


async def test_the_operators_connection_is_not_lent_to_a_stranger(web, open_catalog):
    fetcher, url = open_catalog(private_hosts=()).fetcher, web.publish("/wiki", "inside")
    assert (await fetcher.get(url, trusting=web.url)).body == b"inside"
    assert await fault_of(fetcher.get(url)) is Fault.PRIVATE_ADDRESS


async def test_a_token_does_not_follow_a_redirect_to_another_origin(web, open_catalog):
    with FakeWeb() as other:
        hop = web.publish("/hop", "", status=301, headers={"Location": other.publish("/end", "end")})
        fetcher = open_catalog(private_hosts=f"{web.host},{other.host}").fetcher
        reply = await fetcher.get(hop, headers={"Authorization": "Bearer token"})
    assert (reply.url, reply.body) == (f"{other.url}/end", b"end")
    assert "authorization" in web.requests[0].headers
    assert "authorization" not in other.requests[0].headers


async def test_redirects_time_and_size_are_bounded(web, catalog):
    get = catalog.fetcher.get
    assert (
        await fault_of(get(web.publish("/a", "", status=302, headers={"Location": "a"}))) is Fault.REDIRECTS
    )
    assert len(web.requests) == MOST_REDIRECTS + 1
    web.stall("/slow")
    assert await fault_of(get(f"{web.url}/slow", seconds=0.02)) is Fault.SLOW
    packed = web.publish(
        "/packed", gzip.compress(bytes(FILE_BYTES + 1), 1), headers={"Content-Encoding": "gzip"}
    )
    assert await fault_of(get(packed)) is Fault.TOO_LARGE
    announced = web.publish("/announced", "", headers={"Content-Length": FILE_BYTES + 1})
    assert await fault_of(get(announced)) is Fault.TOO_LARGE


async def test_a_refusal_names_its_cause(web, catalog):
    causes = {404: Fault.NOT_FOUND, 403: Fault.FORBIDDEN, 500: Fault.SERVER_ERROR, 0: Fault.UNREACHABLE}
    for status, fault in causes.items():
        web.fail("/page", status=status)
        assert await fault_of(catalog.fetcher.get(f"{web.url}/page")) is fault


async def test_a_host_that_asks_for_a_rest_gets_one(web, catalog):
    web.fail("/feed", status=429, headers={"Retry-After": "120"}, times=1)
    for _ in range(2):
        assert await fault_of(catalog.fetcher.get(f"{web.url}/feed")) is Fault.RATE_LIMITED
    assert len(web.requests) == 1


async def test_a_rest_is_also_granted_when_asked_for_with_403(web, catalog):
    web.fail("/listing", status=403, headers={"Retry-After": "60"}, times=1)
    assert await fault_of(catalog.fetcher.get(f"{web.url}/listing")) is Fault.FORBIDDEN
    assert await fault_of(catalog.fetcher.get(f"{web.url}/listing")) is Fault.RATE_LIMITED
    assert len(web.requests) == 1


@pytest.mark.parametrize(("token", "allowed"), [(None, 10), ("a-token", 30)])
async def test_github_allows_more_searches_with_a_token(token, allowed):
    limit = published_limits(Settings(github_token=token))["api.github.com"]
    for _ in range(allowed):
        async with limit.turn(0):
            pass
    assert not limit.spare


async def test_no_more_requests_leave_than_a_service_allows_and_none_outwaits_its_caller(web, catalog):
    catalog.fetcher.rate_limits["127.0.0.1"] = RateLimit(3, 29, connections=2)
    url = web.publish("/page", "text")
    requests = (catalog.fetcher.get(url, seconds=10) for _ in range(5))
    replies = await asyncio.gather(*requests, return_exceptions=True)
    assert len(web.requests) == 3
    assert [reply.fault for reply in replies if isinstance(reply, Unusable)] == [Fault.RATE_LIMITED] * 2


def test_all_hosts_of_a_service_share_its_limit(catalog):
    limit = catalog.fetcher.rate_limit
    assert limit("https://rss.arxiv.org/rss/cs") is limit("https://export.arxiv.org/api/query") is not None
    assert limit("https://ko.wikipedia.org/") is limit("https://en.wikipedia.org/") is not None
    assert limit("https://notarxiv.org/") is None


async def test_the_operators_contact_is_sent(web, open_catalog):
    await open_catalog(contact="ada@example.org").fetcher.get(web.publish("/page", "text"))
    assert web.requests[0].headers["user-agent"] == "Syllabot/1 (ada@example.org)"


async def test_offline_nothing_is_fetched(web, open_catalog):
    assert await fault_of(open_catalog(offline=True).fetcher.get(web.url)) is Fault.OFFLINE
    assert not web.requests
