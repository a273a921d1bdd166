"""In real Chromium. Screenshots are left in each test's temporary folder."""

import shutil

import pytest
from aiohttp import web
from aiohttp.test_utils import RawTestServer

from syllabot.console.access import console_token
from syllabot.console.server import serving_console
from tests.console.scenes import MARKUP, PAGES, eventful_day

pytestmark = pytest.mark.real


@pytest.fixture
def overrides():
    return {"console_port": 0}


@pytest.fixture
async def address(tutor):
    async with serving_console(tutor) as served:
        yield served


@pytest.fixture
async def page():
    from playwright.async_api import async_playwright

    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=shutil.which("chromium"))
        yield await browser.new_page()


async def test_every_page_fits_its_screen_runs_no_markup_and_calls_no_other_host(
    school, address, page, tmp_path
):
    assert address.startswith("http://127.0.0.1:")
    await eventful_day(school, said=MARKUP + "W" * 150)
    await page.goto(address)
    await page.get_by_label("Token").fill(console_token(school.tutor.settings))
    await page.get_by_role("button", name="Sign in").click()
    await page.get_by_role("heading", name="Overview").wait_for()
    requests, complaints = [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("console", lambda message: complaints.append(message.text))

    for width in (1280, 360):
        await page.set_viewport_size({"width": width, "height": 800})
        for path in (*PAGES, "/runs/lesson-1-0"):
            assert (await page.goto(address + path)).ok
            await page.evaluate("document.querySelectorAll('details').forEach(step => step.open = true)")
            await page.screenshot(path=tmp_path / f"{width}{path.replace('/', '-')}.png")
            assert await page.evaluate("document.documentElement.scrollWidth") <= width, path
            assert await page.locator("img, script").count() == 0
            assert path == "/" or MARKUP[:10] in await page.locator("main").inner_text()

    assert complaints == []
    assert all(url.startswith(address) for url in requests)
    await page.goto(f"{address}/reports")
    await page.get_by_role("button", name="Keep it").click()
    await page.get_by_text("Nothing is waiting").wait_for()


async def test_a_page_on_another_port_cannot_act_for_a_signed_in_operator(tutor, address, page):
    async def other_site(_request):
        form = f'<form method="post" action="{address}/learners/invitations"><button>Go</button></form>'
        return web.Response(text=form, content_type="text/html")

    await page.goto(f"{address}/sign-in?token={console_token(tutor.settings)}")
    assert page.url == f"{address}/"
    async with RawTestServer(other_site) as other:
        await page.goto(str(other.make_url("/")))
        await page.get_by_role("button").click()
        await page.get_by_text("did not come from this console").wait_for()
