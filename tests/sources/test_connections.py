"""Certificates and proxies, for the bots and the built-in services."""

import certifi
import pytest

from syllabot import outbound
from syllabot.bot.channels.channel import ChannelError
from syllabot.bot.channels.checks import check_token
from syllabot.domain.source_faults import Fault, Unusable
from syllabot.platforms import Platform
from syllabot.run import Run
from syllabot.settings import Settings
from tests.fakes import discord, telegram
from tests.fakes.web_tunnel import Tunnel
from tests.sources.test_fetcher import fault_of
from tests.sources.test_services import TIDES, named


@pytest.fixture(autouse=True)
def trust(monkeypatch, tmp_path):
    """A Python whose system has no certificates, as python.org's on macOS. This puts one in its bundle."""
    for name in ("https_proxy", "no_proxy", "HTTPS_PROXY", "NO_PROXY"):
        monkeypatch.delenv(name, raising=False)
    for name in ("SSL_CERT_FILE", "SSL_CERT_DIR"):
        monkeypatch.setenv(name, str(tmp_path / "absent"))

    def bundle(tunnel):
        monkeypatch.setattr(certifi, "where", lambda: str(tunnel.authority))
        outbound.tls_context.cache_clear()

    yield bundle
    outbound.tls_context.cache_clear()


@pytest.fixture
async def tunnel(web, tmp_path):
    async with Tunnel(web.url, tmp_path) as running:
        yield running


@pytest.mark.parametrize("platform", [Platform.TELEGRAM, Platform.DISCORD])
async def test_a_bot_connects_without_the_systems_certificates(platform, trust, tmp_path, monkeypatch):
    on_telegram = platform is Platform.TELEGRAM
    server, token = (
        (telegram.FakeTelegram(), telegram.TOKEN) if on_telegram else (discord.FakeDiscord(), discord.TOKEN)
    )
    async with server, Tunnel(server.url, tmp_path) as tunnel:
        discord.aim_at(tunnel.url, monkeypatch.setattr)
        settings = Settings(telegram_api_url=tunnel.url)
        with pytest.raises(ChannelError, match="Certificate"):
            await check_token(platform, token, settings)
        trust(tunnel)
        assert (await check_token(platform, token, settings)).startswith("https://")


@pytest.mark.parametrize("place", ["bundle", "system"])
async def test_a_link_opens_on_the_word_of_either_store(place, web, tunnel, trust, open_catalog, monkeypatch):
    web.publish("/page", "text")

    def get():
        return open_catalog(private_hosts=tunnel.host).fetcher.get(f"{tunnel.url}/page")

    assert await fault_of(get()) is Fault.CERTIFICATE
    if place == "bundle":
        trust(tunnel)
    else:
        monkeypatch.setenv("SSL_CERT_FILE", str(tunnel.authority))
        outbound.tls_context.cache_clear()
    assert (await get()).body == b"text"


@pytest.mark.parametrize("name", ["Wikipedia", "arXiv", "Tavily"])
@pytest.mark.parametrize("exempt", [False, True])
async def test_a_built_in_service_follows_the_proxy(name, exempt, tunnel, trust, open_catalog, monkeypatch):
    trust(tunnel)
    monkeypatch.setenv("SSL_CERT_FILE", str(tunnel.authority))  # for Tavily's own client
    monkeypatch.setenv("HTTPS_PROXY", tunnel.proxy.removeprefix("http://"))
    monkeypatch.setenv("NO_PROXY", "localhost" if exempt else "other.example")
    catalog = open_catalog(wikipedia_url=tunnel.url, arxiv_url=tunnel.url, tavily_base_url=tunnel.url)
    assert await named(catalog, name).search(Run(), TIDES)
    assert set(tunnel.proxied) == (set() if exempt else {tunnel.host})


async def test_a_learners_link_never_takes_the_proxy(web, tunnel, trust, open_catalog, monkeypatch):
    trust(tunnel)
    monkeypatch.setenv("HTTPS_PROXY", tunnel.proxy)
    web.publish("/page", "text")
    link = f"{tunnel.url}/page"
    assert await fault_of(open_catalog(wikipedia_url=tunnel.url).intake.follow(link)) is Fault.PRIVATE_ADDRESS
    assert (await open_catalog(private_hosts=tunnel.host).fetcher.get(link)).body == b"text"
    assert not tunnel.proxied


async def test_a_services_redirect_is_a_strangers_link(web, tunnel, trust, open_catalog, monkeypatch):
    trust(tunnel)
    monkeypatch.setenv("HTTPS_PROXY", tunnel.proxy)
    web.fail("arxiv", status=302, headers={"Location": tunnel.url.replace("localhost", "127.0.0.1")})
    with pytest.raises(Unusable, match="not on the public internet"):
        await named(open_catalog(arxiv_url=tunnel.url, tavily_api_key=None), "arXiv").search(Run(), TIDES)
    assert tunnel.proxied == [tunnel.host]
