"""Formatted pastes and posts, which Telegram delivers as blocks and with no text."""

import json

import pytest
from telegram import Message

from syllabot.bot.channels.telegram.parts import whole_text
from syllabot.storage.articles import ArticleRow
from syllabot.storage.learners import LearnerRow
from tests.bot.channels.test_what_people_send import FORWARDED, PASTE, rows


def paragraph(*text):
    return {"type": "paragraph", "text": list(text)}


def styled(kind, text, **fields):
    return {"type": kind, "text": text, **fields}


def item(label, *blocks, **fields):
    return {"label": label, "blocks": list(blocks), **fields}


def rich(*blocks):
    return {"rich_message": {"blocks": list(blocks)}}


async def test_a_formatted_paste_is_added(service, telegram, tutor):
    ada = telegram.user()
    ada.send(**rich(styled("heading", "Tide tables", size=1), *map(paragraph, PASTE.split("\n"))))
    await ada.expect("Added: Tide tables")
    (article,) = await rows(tutor, ArticleRow.body)
    assert article.text.endswith(PASTE.rpartition("\n")[2])


async def test_only_the_senders_own_words_are_obeyed(service, telegram, tutor):
    ada, pause = telegram.user(), paragraph(styled("bot_command", "/pause", bot_command="/pause"))
    ada.send(**rich(pause), **FORWARDED)
    await ada.expect("That was forwarded")
    assert await rows(tutor, LearnerRow.paused) == [False]
    ada.send(**rich(pause))
    await ada.expect("paused")


async def test_one_without_words_is_not_met_with_silence(service, telegram):
    ada = telegram.user()
    ada.send(**rich({"type": "divider"}))
    assert "/help" in (await ada.expect("I can't read that")).text


@pytest.mark.parametrize(
    ("block", "text"),
    [
        (paragraph("3 × 10", styled("superscript", "8"), styled("bold", [" m/s"])), "3 × 10^8 m/s"),
        (paragraph("x", styled("subscript", "n+1")), "x_(n+1)"),
        (paragraph("Is ", {"type": "mathematical_expression", "expression": "x^2"}, "?"), "Is $x^2$?"),
        (paragraph({"type": "custom_emoji", "custom_emoji_id": "1", "alternative_text": "🌊"}), "🌊"),
        ({"type": "mathematical_expression", "expression": "F = ma"}, "$$\nF = ma\n$$"),
        (styled("pre", "if a:\n    b()", language="python"), "```python\nif a:\n    b()\n```"),
        ({"type": "blockquote", "blocks": [paragraph("pause")], "credit": "Zoe"}, "> pause\n\n> Zoe"),
        (styled("pullquote", "pause"), "> pause"),
        (
            {
                "type": "list",
                "items": [
                    item(
                        "1.",
                        paragraph("Ebb"),
                        {"type": "list", "items": [item("•", paragraph("low"))]},
                        value=1,
                    ),
                    item("2.", paragraph("Flood"), value=2),
                ],
            },
            "1. Ebb\n   - low\n2. Flood",
        ),
        (
            {"type": "table", "cells": [[{"text": "Tide"}, {}], [{"text": "High"}, {"text": "6"}]]},
            "| Tide |  |\n| --- | --- |\n| High | 6 |",
        ),
        ({"type": "details", "summary": "Why?", "blocks": [paragraph("The moon.")]}, "Why?\n\nThe moon."),
        ({"type": "photo", "photo": [], "caption": {"text": "A bay"}}, "A bay"),
        (styled("not_yet_invented", "Still read"), "Still read"),
    ],
)
def test_blocks_keep_their_meaning_even_when_stored_for_a_restart(block, text):
    sent = {"message_id": 1, "date": 1, "chat": {"id": 1, "type": "private"}, **rich(block)}
    stored = Message.de_json(sent).to_json()
    assert whole_text([Message.de_json(json.loads(stored))]) == text
