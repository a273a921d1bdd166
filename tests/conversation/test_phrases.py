from datetime import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from syllabot.bot.language import language_code
from syllabot.bot.phrases.languages import read_language
from syllabot.bot.phrases.times import read_time
from syllabot.bot.phrases.zones import read_zone

TIMES = {
    "08:00": [
        "8",
        "8am",
        "8 A.M.",
        "08.00",
        "0800",
        "8h",
        "오전 8시",
        "아침 8시에",
        "8시",
        "at 8 o'clock",
        "８",
        "eight am every day",
        "매일 아침 여덟 시에 보내줘",
    ],
    "07:30": ["7:30", "730", "7.30am", "7h30", "7시 반", "half past 7", "오전 7시 30분"],
    "20:00": ["8pm", "20", "20:00", "오후 8시", "8 in the evening", "밤 8시"],
    "00:00": ["12am", "midnight", "24:00", "0", "밤 12시", "저녁 12시", "자정"],
    "12:00": ["12", "12pm", "noon", "낮 12시"],
    "11:00": ["낮 11시", "열한시"],
    "03:00": ["03:00", "3am", "새벽 3시"],
    "03:00 15:00": ["3", "3:00", "3시"],
    "": ["25", "8:60", "13am", "soon", "", "8:5"],
}
ZONES = {
    "Asia/Seoul": [
        "seoul",
        " Seoul ",
        "im in seoul",
        "I’m in Seoul!",
        "we live near Seoul",
        "Seoul time zone",
        "저는 서울에 살아요",
        "부산이에요",
        "KST",
        "서울",
        "부산",
        "asia/seoul",
        "South Korea",
        "한국",
        "I live in Busan",
        "Seoul Korea",
        "KST (UTC+9)",
    ],
    "UTC+09:00": ["UTC+9", "gmt +9", "+09:00", "+0900"],
    "UTC+05:30": ["UTC+5:30", "utc+5.5"],
    "UTC-03:00": ["UTC−3"],
    "America/New_York": ["New York", "EST", "eastern time", "Portland, Maine"],
    "America/Los_Angeles": ["San Francisco, CA", "California"],
    "America/Sao_Paulo": ["São Paulo", "sao paulo"],
    "Europe/Berlin": ["München", "Germany"],
    "Asia/Kolkata": ["Mumbai", "India"],
    "Europe/London": ["London"],
    "America/Los_Angeles America/New_York": ["Portland"],
    "Asia/Kolkata Asia/Jerusalem Europe/Dublin": ["IST"],
    "Europe/London America/Toronto": ["London, Ontario"],
    "Asia/Tbilisi America/New_York": ["Georgia"],
    "America/New_York America/Chicago America/Los_Angeles America/Denver": ["USA"],
    "": ["UTC+15", "qwertyville", "yes", "no", "timezone", "", "../../etc/passwd"],
}


@pytest.mark.parametrize(("meant", "phrases"), TIMES.items())
def test_times_as_people_type_them(meant, phrases):
    assert {p: " ".join(f"{at:%H:%M}" for at in read_time(p)) for p in phrases} == dict.fromkeys(
        phrases, meant
    )


@given(st.times())
def test_any_time_is_read_back_in_its_usual_forms(at):
    korean = f"{'오전' if at.hour < 12 else '오후'} {at.hour % 12 or 12}시 {at.minute}분"
    for phrase in (f"{at:%H:%M}", f"{at:%I.%M %p}", korean):
        assert read_time(phrase) == (time(at.hour, at.minute),)


@pytest.mark.parametrize(("meant", "phrases"), ZONES.items())
def test_zones_as_people_type_them(meant, phrases):
    assert {phrase: " ".join(read_zone(phrase)) for phrase in phrases} == dict.fromkeys(phrases, meant)


def test_languages_by_code_or_name():
    names = ["ko", "Korean", "한국어", "Deutsch", "프랑스어", "Elvish"]
    assert list(map(read_language, names)) == ["ko", "ko", "ko", "de", "fr", None]
    phrases = ["in Korean", "영어로", "Espanol", "pt-BR", "no"]
    assert list(map(read_language, phrases)) == ["ko", "en", "es", "pt", None]
    assert list(map(language_code, ["pt-BR", "ko", "zh-hans", None, "x!"])) == ["pt", "ko", "zh", "en", "en"]
