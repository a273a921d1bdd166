"""Reading a whole book from a link to a site or a repository."""

import time
from contextlib import aclosing

import pytest

from syllabot.domain.source_faults import Fault, Unusable
from syllabot.run import Run
from syllabot.settings.sources import SourceSettings
from syllabot.sources.books.repository import repository_at
from syllabot.sources.books.tutorials import load_tutorials, tutorial_on
from syllabot.sources.catalog import Catalog
from syllabot.sources.source import Query
from syllabot.text.blocks import BlockKind, blocks
from tests.fakes.web import FakeWeb
from tests.fakes.web_books import chapter, page, repository, sphinx_page, sphinx_site, toctree

NAMES = ["waves", "currents", "tides", "storms"]


def headings(parsed):
    return [block.source for block in blocks(parsed.entries[0].text) if block.kind is BlockKind.HEADING]


def paths(web):
    return [request.service for request in web.requests]


def missing(parsed):
    return {omission.file: omission.fault for omission in parsed.missing}


async def test_a_link_into_a_tutorial_takes_that_tutorial_and_no_more_of_its_site(web, open_catalog):
    links = sphinx_site(web, NAMES)
    book = await open_catalog().books.read(links[2] + "#a-section")
    assert book.title == "Sea Tutorial"
    assert headings(book) == ["# Sea Tutorial", "# Waves", "# Currents", "# Tides", "# Storms"]
    assert [place.url for place in book.entries[0].places][1:] == links
    assert len(paths(web)) == len(set(paths(web))) == 6 and paths(web)[0] == "/robots.txt"


async def test_pages_that_only_a_later_page_lists_take_their_place(web, open_catalog):
    root = sphinx_page(web, "/index.html", "sea", toctree(("a/index.html", "Water"), ("z.html", "Storms")))
    sphinx_page(web, "/a/index.html", "water", toctree(("w.html", "Waves"), ("w.html#x", "A section")))
    sphinx_page(web, "/a/w.html", "waves", following="hidden.html")
    sphinx_page(web, "/a/hidden.html", "tides", following="../z.html")
    sphinx_page(web, "/z.html", "storms", following="genindex.html")
    book = await open_catalog().books.read(root.replace("index", "a/w"))
    assert headings(book) == ["# Sea", "# Water", "## Waves", "## Tides", "# Storms"]


@pytest.mark.parametrize("in_a_frame", [True, False])
async def test_an_mdbook_follows_its_menu(web, open_catalog, in_a_frame):
    menu = (
        "<ol class='chapter'><li><a href='w.html'><strong>1.</strong> Waves</a></li>"
        "<li><ol class='section'><li><a href='a/t.html'>Tides</a></li></ol></li>"
        "<li class='part-title'>Part</li><li><a href='s.html'>Storms</a></li><li><a href='../x.html'>X</a></li></ol>"
    )
    web.publish("/book/toc.html", f"<html><body>{menu}</body></html>")
    beside = "<h1 class='menu-title'>The Sea</h1>"
    beside += (
        "<noscript><iframe class='sidebar-iframe-outer' src='toc.html'></iframe></noscript>"
        if in_a_frame
        else menu
    )
    for path, name in {"": "waves", "w.html": "waves", "a/t.html": "tides", "s.html": "storms"}.items():
        web.publish(f"/book/{path}", page(name, "<script>const path_to_root = '';</script>", beside))
    book = await open_catalog().books.read(f"{web.url}/book/")
    assert (book.title, headings(book)) == ("The Sea", ["# Waves", "## Tides", "# Storms"])
    assert not book.missing


async def test_an_mkdocs_site_keeps_the_headings_of_its_sections(web, open_catalog):
    menu = (
        "<nav class='md-nav md-nav--primary'><ul><li><a href='/'>Sea</a></li><li><label>Water</label><nav><ul>"
        "<li><a href='/w/'>Waves</a><nav><ul><li><a href='#x'>A section</a></li></ul></nav></li>"
        "<li><a href='/t/'>Tides</a></li></ul></nav></li><li><a href='/s/'>Storms</a></li></ul></nav>"
    )
    for path, name in {"/": "sea", "/w/": "waves", "/t/": "tides", "/s/": "storms"}.items():
        web.publish(path, page(name, '<script>{"base": ".."}</script>', menu, site="Sea Notes"))
    book = await open_catalog().books.read(f"{web.url}/t/")
    assert (book.title, headings(book)) == (
        "Sea Notes",
        ["# Sea", "# Water", "## Waves", "## Tides", "# Storms"],
    )


async def test_pages_that_are_forbidden_gone_or_moved_away_are_named_and_not_fetched(web, open_catalog):
    links = sphinx_site(web, [*NAMES, "reefs", "ice"])
    web.publish("/robots.txt", "User-agent: *\nDisallow: /*/curr\n", "text/plain")
    web.fail("/tutorial/tides.html", status=404)
    web.fail("/tutorial/storms.html", status=302, headers={"Location": "/reference/index.html"})
    web.fail("/tutorial/reefs.html", status=302, headers={"Location": "currents.html"})
    web.fail("/tutorial/ice.html", status=503, times=2)
    book = await open_catalog().books.read(links[0])
    assert missing(book) == {
        "Currents": Fault.ROBOTS,
        "Tides": Fault.NOT_FOUND,
        "Storms": Fault.LEAVES_BOOK,
        "Reefs": Fault.ROBOTS,
    }
    assert links[5] in [place.url for place in book.entries[0].places]
    assert not {"/tutorial/currents.html", "/reference/index.html"} & set(paths(web))


@pytest.mark.parametrize(
    ("status", "rules", "fault"),
    [(200, "User-agent: syllabot\nDisallow: /", Fault.ROBOTS), (500, "", Fault.SERVER_ERROR)],
)
async def test_nothing_is_fetched_from_a_site_that_forbids_it_or_cannot_say(
    web, open_catalog, status, rules, fault
):
    links = sphinx_site(web, NAMES)
    web.publish("/robots.txt", rules, "text/plain", status=status)
    with pytest.raises(Unusable) as refusal:
        await open_catalog().books.read(links[0])
    assert refusal.value.fault is fault and set(paths(web)) == {"/robots.txt"}


async def test_a_site_gets_the_time_between_requests_that_it_asks_for(web, open_catalog):
    links = sphinx_site(web, NAMES)
    reader = open_catalog().books
    await reader.read(links[0])  # so that starting the parser is not what takes the time
    web.publish("/robots.txt", "User-agent: *\nCrawl-delay: 1", "text/plain")
    started = time.monotonic()
    await reader.read(links[0], most_pages=3)
    assert time.monotonic() - started >= 2


async def test_contents_cannot_lead_to_another_host(web, open_catalog):
    with FakeWeb() as other:
        elsewhere = sphinx_site(other, NAMES)[0]
        links = sphinx_site(web, NAMES)
        listed = toctree((elsewhere, "X"), ("%2e%2e/reference/index.html", "Y"), ("waves.html", "Waves"))
        sphinx_page(web, "/tutorial/index.html", "sea tutorial", listed)
        book = await open_catalog().books.read(links[0])
        assert not other.requests and "# Reference" not in headings(book)


async def test_the_limit_on_pages_says_where_the_book_was_cut(web, open_catalog):
    book = await open_catalog().books.read(sphinx_site(web, NAMES)[0], most_pages=3)
    assert headings(book)[-1] == "# Currents" and missing(book) == {"Tides": Fault.BOOK_TOO_LARGE}
    assert "/tutorial/tides.html" not in paths(web)


@pytest.mark.parametrize("chapters", [3, 30])
async def test_a_repository_gives_its_chapters_with_their_listings(web, open_catalog, chapters):
    names = [f"bay{n}" for n in reversed(range(chapters))]
    listing = "\n\n```rust\n{{#include ../code/main.rs:here}}\n```\n\n```\n{{#include gone.txt}}\n```"
    files = {f"src/{name}.md": chapter(name, 1) + (listing if name == "bay1" else "") for name in names}
    files["src/SUMMARY.md"] = "".join(f"- [{name}]({name}.md)\n" for name in names)
    files["book.toml"] = '[book]\ntitle = "Bays"'
    files["code/main.rs"] = "use a;\n// ANCHOR: here\nlet x = 2*3*4;\n// ANCHOR_END: here\n"
    files["unused.bin"] = "0"
    link = repository(web, "ada/bays", files)
    book = await open_catalog(github_token="ghp_operators_own").books.read(f"{link}/blob/HEAD/src/bay0.md")
    (entry,) = book.entries
    assert (book.title, headings(book)) == ("Bays", [f"# {name.title()}" for name in names])
    assert "let x = 2*3*4;\n```" in entry.text and "use a" not in entry.text
    assert entry.places[-1].url == f"{link}/blob/HEAD/src/bay0.md"
    assert missing(book) == {"gone.txt": Fault.NOT_FOUND}
    assert len(web.requests) <= 7 and not any("authorization" in request.headers for request in web.requests)


@pytest.mark.parametrize("chapters", [3, 30])
@pytest.mark.parametrize(
    ("ref", "place"),
    [
        ("release/2.0", "tree/release/2.0/book"),
        ("release/2.0", "blob/release/2.0/book/0-bay.md"),
        ("release/2.0", "tree/release%2F2.0/book"),
        ("ada/fix/typos", "tree/refs/heads/ada/fix/typos/book/"),
        ("번역/#2", "tree/%EB%B2%88%EC%97%AD/%232/book"),
    ],
)
async def test_a_branch_may_have_any_name(web, open_catalog, ref, place, chapters):
    files = {f"book/{n}-bay.md": chapter(f"bay{n}", 1) for n in range(chapters)}
    home = repository(web, "ada/bays", files, ref)
    reader, link = open_catalog().books, f"https://github.com/ada/bays/{place}"
    assert await reader.is_repository_of_chapters(link)
    book = await reader.read(link)
    assert headings(book) == [f"# Bay{n}" for n in range(chapters)]
    assert book.entries[0].url == f"{home}/book"
    assert book.entries[0].places[0].url == f"{home.replace('/tree/', '/blob/')}/book/0-bay.md"
    assert ("/codeload" in paths(web)) == (chapters == 30)


@pytest.mark.parametrize(("ref", "requests"), [("gone", 5), ("HEAD", 1)])
async def test_a_dead_link_uses_little_of_githubs_hourly_limit(web, open_catalog, ref, requests):
    with pytest.raises(Unusable) as refusal:
        await open_catalog().books.read(f"https://github.com/ada/bays/tree/{ref}{'/deep' * 30}")
    assert (refusal.value.fault, len(web.requests)) == (Fault.NOT_FOUND, requests)


async def test_githubs_hourly_limit_is_not_taken_for_a_refusal(web, open_catalog):
    web.fail("/repos/ada/bays/git/trees/HEAD", status=403, headers={"X-RateLimit-Remaining": "0"})
    with pytest.raises(Unusable) as refusal:
        await open_catalog().books.read("https://github.com/ada/bays")
    assert refusal.value.fault is Fault.RATE_LIMITED


async def test_the_operators_book_is_fetched_once_for_all_commands(web, tmp_path):
    location = f"book:{sphinx_site(web, NAMES)[1]}"
    for _ in range(2):
        async with aclosing(
            Catalog(SourceSettings(**web.settings() | {"private_hosts": ""}), tmp_path)
        ) as catalog:
            (book,) = await (await catalog.open(location)).search(Run(), Query(text=""))
        assert book.title == "Sea Tutorial" and "# Storms" in book.text
    assert len(web.asked("/tutorial/storms.html")) == 1


async def test_a_repository_whose_zip_fails_is_read_file_by_file(web, open_catalog):
    link = repository(web, "ada/bays", {f"{n}-bay.md": chapter(f"bay{n}", 1) for n in range(25)})
    web.fail("/codeload", status=404)
    assert headings(await open_catalog().books.read(link)) == [f"# Bay{n}" for n in range(25)]


@pytest.mark.parametrize(
    ("link", "meant"),
    [
        ("https://github.com/a/b.git", ("a/b", "HEAD", "")),
        ("https://www.github.com/a/b.js/?tab=readme#x", ("a/b.js", "HEAD", "")),
        ("https://github.com/a/b/tree/v1.2/my%20book/", ("a/b", "v1.2", "my book")),
        ("https://github.com/a/b/blob/main/src/c.md", ("a/b", "main", "src")),
        ("https://github.com/a/b/issues/1", None),
        ("https://github.com/a/../tree/main", None),
        ("https://github.com/a/b/tree/%2e%2e", None),
        ("https://github.com/a/b/tree/main/../../c", None),
        ("https://github.com/a/b/tree/book@1.0+new", ("a/b", "book@1.0+new", "")),
        ("https://github.com.example/a/b", None),
    ],
)
def test_links_to_repositories(link, meant):
    assert repository_at(link) == meant


@pytest.mark.parametrize(
    ("interest", "language", "title"),
    [
        ("Rust", "en", "The Rust Programming Language"),
        ("learn the basics of RUST!", "en", "The Rust Programming Language"),
        ("intro to git", "en", "Version Control with Git"),
        ("파이썬 배우기", "ko", "파이썬 자습서"),
        ("Rust macros", "en", None),
        ("rust on bridges", "en", None),
        ("pandas", "en", None),
        ("the basics", "en", None),
        ("Rust", "ko", None),
    ],
)
def test_a_tutorial_is_chosen_only_for_its_whole_subject(interest, language, title):
    found = tutorial_on(load_tutorials(""), interest, language)
    assert (found and found.title) == title


def test_each_name_in_the_list_leads_to_its_own_tutorial():
    listed = load_tutorials("")
    assert all(tutorial_on(listed, name, one.language) is one for one in listed for name in one.names)
