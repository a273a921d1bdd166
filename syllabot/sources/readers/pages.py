"""The main text of a web page, and the feeds that it advertises."""

import re
from contextlib import suppress
from email.message import Message

import trafilatura
from lxml.html import HtmlElement

from syllabot.domain.source_faults import Fault, Unusable
from syllabot.domain.sources import Entry, FeedLink, Format, ParsedSource, read_date
from syllabot.sources.readers.plain import heading, one_line, paragraphs, title_line
from syllabot.text.links import site, web_address

_FEED_TYPES = re.compile(r"(rss|atom|rdf)\+xml|feed\+json", re.IGNORECASE)
_DATES = "//meta[@property='article:published_time' or @itemprop='datePublished' or @name='date']/@content"


def read_page(data: bytes, url: str, name: str, content_type: str = "") -> ParsedSource:
    tree = trafilatura.load_html(_declared_text(data, content_type))
    if tree is None:
        raise Unusable(Fault.EMPTY)
    # Extraction prunes the tree, so everything else is read first.
    titles = _strings(tree, "//meta[@property='og:title']/@content") or _strings(tree, "//title/text()")
    title = title_line(titles[0]) if titles else name or site(url)
    feeds = _advertised_feeds(tree, url)
    published_at = next(filter(None, map(read_date, _strings(tree, _DATES))), None)
    levels = {one_line(head.text_content()): int(head.tag[1]) for head in tree.iter("h1", "h2", "h3")}
    extracted = (
        trafilatura.extract(tree, url=web_address(url) or None, include_comments=False, favor_recall=True)
        or ""
    )
    lines = [one_line(line) for line in extracted.splitlines()]
    if lines and lines[0] in title:
        del lines[0]
    text = paragraphs(heading(levels.get(line, 0), line) for line in lines)
    entry = Entry(title=title, url=url, text=text, published_at=published_at)
    return ParsedSource(format=Format.PAGE, title=title, entries=(entry,), feeds=feeds)


def _declared_text(data: bytes, content_type: str) -> str | bytes:
    header = Message()
    header["Content-Type"] = content_type
    with suppress(LookupError, UnicodeError):
        return data.decode(header.get_content_charset() or "no charset")
    return data


def _strings(tree: HtmlElement, path: str) -> list[str]:
    return [str(value) for value in tree.xpath(path) if value.strip()]


def _advertised_feeds(tree: HtmlElement, url: str) -> tuple[FeedLink, ...]:
    base = web_address(next(iter(_strings(tree, "//base/@href")), ""), url) or url
    feeds = [
        FeedLink(title=title_line(link.get("title", "")), url=address)
        for link in tree.iter("link")
        if "alternate" in link.get("rel", "").lower()
        and _FEED_TYPES.search(link.get("type", ""))
        and (address := web_address(link.get("href", ""), base))
    ]
    return tuple(sorted(feeds, key=lambda feed: "comments" in f"{feed.title} {feed.url}".lower()))
