import re
from datetime import timedelta

import httpx
import pytest
from prometheus_client.parser import text_string_to_metric_families

from syllabot.console.app import console_app
from syllabot.storage.workers import beat
from tests.console.scenes import MARKUP, PAGES, eventful_day
from tests.databases import on_both

TOKEN = "a-token-for-the-console"
OPEN = {"/health", "/console.css", "/sign-in"}


@pytest.fixture
def app(tutor):
    return console_app(tutor, TOKEN)


@pytest.fixture
async def stranger(app):
    transport = httpx.ASGITransport(app)
    async with httpx.AsyncClient(
        transport=transport, base_url="http://127.0.0.1", follow_redirects=True
    ) as client:
        yield client


@pytest.fixture
async def operator(stranger):
    assert (await stranger.post("/sign-in", data={"token": f" {TOKEN}\n"})).is_success
    return stranger


async def press(operator, path, label, **fields):
    """Submit the first form of a page that has this button."""
    forms = re.findall(
        r'<form method="post" action="(.*?)">(.*?)</form>', (await operator.get(path)).text, re.DOTALL
    )
    action, form = next((action, form) for action, form in forms if f">{label}<" in form)
    key, yes = re.search(r'"form_key" value="(\w+)"', form)[1], re.search(rf'value="(\w+)">{label}<', form)[1]
    return await operator.post(action, data={"form_key": key, "yes": yes} | fields)


async def test_every_route_needs_the_token(app, stranger):
    routes = [(method, path) for path, methods in app.openapi()["paths"].items() for method in methods]
    assert len(routes) > 15
    for method, path in routes:
        for headers in ({}, {"Authorization": "Bearer wrong"}, {"Cookie": f"syllabot_console={TOKEN}"}):
            response = await stranger.request(method, re.sub("{.*?}", "1", path), headers=headers)
            assert response.status_code == 401 or path in OPEN, path
    assert (await stranger.get("/sign-in?token=wröng")).status_code == 401
    assert (await stranger.post("/sign-in", data={"token": "x" * 10**6})).status_code == 413
    assert (await stranger.get("/docs")).status_code == 404


async def test_a_form_from_another_site_is_refused(operator):
    assert (await operator.post("/learners/invitations")).status_code == 403
    assert (await press(operator, "/learners", "Invite someone", form_key="guess")).status_code == 403
    operator.headers["Sec-Fetch-Site"] = "same-site"
    assert (await press(operator, "/learners", "Invite someone")).status_code == 403
    assert "Unused" not in (await operator.get("/learners")).text


@pytest.mark.parametrize("overrides", [{"open_to_all": False}])
async def test_the_operator_lets_people_in_and_out(operator, school):
    codes = [
        re.search(r'"code">(.*?)<', (await press(operator, "/learners", "Invite someone")).text)[1]
        for _ in range(2)
    ]
    ada, bo = school.person("Ada"), school.person("Bo")
    await ada.send(codes[0])
    assert "Ada" in (await operator.get("/learners?name=ad")).text
    assert "Ada" not in (await operator.get("/learners?name=%25")).text

    await press(operator, "/learners", "Revoke")
    await press(operator, "/learners", "Remove access")

    await bo.send(codes[1])
    await ada.send("/today")
    assert await bo.learner() is None
    assert "private" in ada.last.text


async def test_an_empty_installation_and_wrong_addresses_get_plain_pages(operator):
    for path in PAGES:
        assert (await operator.get(path)).status_code == 200
    wrong = {"/runs/none": 404, "/runs?status=odd": 400, f"/runs?skip={10**30}": 400, "/runs/%00": 404}
    assert {path: (await operator.get(path)).status_code for path in wrong} == wrong


@on_both
async def test_a_day_is_shown_as_text_and_its_decisions_can_be_made(operator, school, providers):
    await eventful_day(school)
    runs = re.findall(r'href="(/runs/[^"]+)"', (await operator.get("/runs")).text)
    pages = {path: (await operator.get(path)).raise_for_status().text for path in (*PAGES, *runs)}

    assert not any(MARKUP in page for page in pages.values())
    showing = {path for path, page in pages.items() if "&lt;img src=x" in page}
    assert {
        "/runs",
        "/delivery",
        "/sources",
        "/learners",
        "/reports",
        "/skills",
        "/runs/lesson-1-0",
    } <= showing
    assert "feed-secret" not in pages["/sources"]
    assert f"${providers.usd:.4f}" in pages["/"]
    assert "42.0 s" in pages["/delivery"]
    assert "champion since 2027-01-04" in pages["/skills"]
    assert "1 reported exercise" in pages["/"]
    assert "Rejected drafts</h2>" in pages["/runs/lesson-1-0"]

    assert "Nothing is waiting" in (await press(operator, "/reports", "Withdraw the exercise")).text
    assert "In prompts (1)" in (await press(operator, "/skills", "Yes")).text
    assert "In prompts" not in (await press(operator, "/skills", "Retire")).text

    scraped = await operator.get("/metrics", headers={"Authorization": f"Bearer {TOKEN}", "Cookie": ""})
    samples = [sample for family in text_string_to_metric_families(scraped.text) for sample in family.samples]
    for name in ("syllabot_spent_usd", "syllabot_stage_usd"):
        assert sum(sample.value for sample in samples if sample.name == name) == pytest.approx(providers.usd)


async def test_health_follows_the_workers_heartbeat(stranger, tutor, clock):
    async with tutor.db.write() as session:
        await beat(session, "local", clock())
    assert (await stranger.get("/health")).json() == {"status": "ok"}
    clock.now += timedelta(minutes=2)
    assert (await stranger.get("/health")).status_code == 503
