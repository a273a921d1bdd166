import tomllib
from datetime import datetime, time
from importlib.resources import files
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from syllabot.bot.language import language_code
from syllabot.bot.phrases.captions import is_question
from syllabot.bot.phrases.choices import Choice, read_choice
from syllabot.bot.phrases.interests import read_interest
from syllabot.bot.phrases.languages import read_language
from syllabot.bot.phrases.small_talk import is_small_talk
from syllabot.bot.phrases.subscriptions import read_subscription
from syllabot.bot.phrases.times import read_time
from syllabot.bot.phrases.zones import find_zones, is_zone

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
    "07:45": [
        "quarter to eight",
        "a quarter to 8 am",
        "15 minutes to eight",
        "seven forty-five",
        "8시 15분 전",
        "일곱 시 사십오 분",
    ],
    "19:45": [
        "quarter to eight in the evening",
        "quarter till 8pm",
        "저녁 여덟 시 십오 분 전에",
        "nineteen forty five",
    ],
    "07:05": ["five past seven", "seven oh five", "5 after 7", "일곱시 오분"],
    "08:35": ["twenty-five to nine", "eight thirty-five every morning"],
    "11:45": [
        "quarter to noon",
        "quarter to twelve",
        "quarter to twelve in the morning",
        "오전 12시 15분 전",
    ],
    "23:50": ["ten to midnight", "ten to twelve at night"],
    "12:45": ["quarter to one in the afternoon"],
    "09:00": ["9ish", "nine o'clock", "oh nine hundred", "아홉 시쯤이요", "make it nine, please"],
    "00:50 12:50": ["ten to one"],
    "11:45 23:45": ["quarter to 12 pm"],
    "07:30 06:30": ["half seven"],
    "07:00 08:00 09:00": ["in the morning", "아침에"],
    "": ["8 to 9", "quarter to", "ten past 7:30", "half", "25", "8:60", "13am", "soon", "", "8:5"],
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
        "제주도",
        "전라남도",
        "서울 강남구",
        "경기도 성남시",
        "Jeju island",
        "한국 표준시",
    ],
    "UTC+09:00": ["UTC+9", "gmt +9", "+09:00", "+0900"],
    "UTC+05:30": ["UTC+5:30", "utc+5.5"],
    "UTC-03:00": ["UTC−3"],
    "America/New_York": [
        "New York",
        "EST",
        "eastern time",
        "Portland, Maine",
        "Washington, D.C.",
        "upstate New York",
        "Eastern US",
    ],
    "America/Los_Angeles": ["San Francisco, CA", "California", "Ontario, California", "Washington state"],
    "America/Sao_Paulo": ["São Paulo", "sao paulo"],
    "Europe/Berlin": ["München", "Germany", "Bavaria", "Bayern"],
    "Asia/Kolkata": ["Mumbai", "India"],
    "Europe/London": ["London"],
    "America/Los_Angeles America/New_York": ["Portland"],
    "Asia/Kolkata Asia/Jerusalem Europe/Dublin": ["IST"],
    "America/Toronto": [
        "Ontario",
        "London, Ontario",
        "Quebec",
        "온타리오주",
        "캐나다 런던",
        "Ontario Canada",
    ],
    "America/Toronto America/Los_Angeles": ["Ontario, CA"],
    "America/Bahia": ["Salvador"],
    "America/Edmonton": ["Alberta"],
    "America/Chicago": ["Texas", "Paris Texas", "Springfield, IL, USA", "Smallville, Kansas", "텍사스"],
    "America/Chicago America/Denver": ["west Texas"],
    "Australia/Perth": ["AWST", "Western Australia", "Australian Western Standard Time"],
    "Australia/Adelaide Australia/Darwin": ["ACST"],
    "Asia/Makassar": ["Bali", "WITA", "Lombok, Indonesia"],
    "Asia/Karachi Asia/Kolkata": ["Punjab"],
    "Atlantic/Canary": ["Tenerife", "the Canary Islands"],
    "Europe/Rome": ["Sicily", "Toscana", "Roma"],
    "Pacific/Honolulu": ["Hawaii", "HST", "I live on Maui", "하와이"],
    "Asia/Tbilisi America/New_York": ["Georgia"],
    "America/New_York America/Chicago America/Los_Angeles America/Denver": ["USA"],
    "": ["UTC+15", "qwertyville", "yes", "LAX", "12", "Europe", "timezone", "", "../../etc/passwd"],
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
    assert {phrase: " ".join(find_zones(phrase).names) for phrase in phrases} == dict.fromkeys(phrases, meant)


def test_languages_by_code_or_name():
    names = ["ko", "Korean", "한국어", "Deutsch", "프랑스어", "Elvish"]
    assert list(map(read_language, names)) == ["ko", "ko", "ko", "de", "fr", None]
    phrases = ["in Korean", "영어로", "Espanol", "pt-BR", "no"]
    assert list(map(read_language, phrases)) == ["ko", "en", "es", "pt", None]
    assert list(map(language_code, ["pt-BR", "ko", "zh-hans", None, "x!"])) == ["pt", "ko", "zh", "en", "en"]


@given(st.integers(1, 11), st.integers(1, 29), st.sampled_from(["am", "pm"]))
def test_minutes_before_and_after_any_hour(hour, minutes, half):
    whole = hour + 12 * (half == "pm")
    korean = f"{'오전' if half == 'am' else '오후'} {hour}시 {minutes}분 전"
    assert read_time(f"{minutes} minutes past {hour} {half}") == (time(whole, minutes),)
    for phrase in (f"{minutes} minutes to {hour} {half}", korean):
        assert read_time(phrase) == (time(whole - 1, 60 - minutes),)


@pytest.mark.parametrize(
    ("text", "topic", "hours"),
    [
        ("tides at quarter to eight", "tides", ["07:45"]),
        ("tides at seven thirty pm Ontario", "tides", ["19:30"]),
        ("조석 여덟 시 반", "조석", ["08:30"]),
        ("Dinner at Eight", "Dinner at Eight", []),
        ("photography at night", "photography at night", []),
        ("중국 한시", "중국 한시", []),
    ],
)
def test_a_groups_hour_may_be_in_words(text, topic, hours):
    interest, times, _zones = read_subscription(text)
    assert (interest, [f"{at:%H:%M}" for at in times]) == (topic, hours)


def test_a_small_town_or_a_bare_code_is_not_taken_unasked():
    assert [name for name in ("Ithaca", "Same", "Asia", "no", "TX") if not find_zones(name).doubtful] == []
    assert [name for name in ("Ithaca, NY", "Vermont", "Bombay", "Guam") if find_zones(name).doubtful] == []


def test_every_abbreviation_in_use_gives_a_zone_that_uses_it():
    def abbreviations(zone):
        return {datetime(2026, month, 15, tzinfo=ZoneInfo(zone)).tzname() for month in (1, 7)}

    table = files("tzdata.zoneinfo").joinpath("zone.tab").read_text("utf-8")
    zones = [line.split("\t")[2] for line in table.splitlines() if not line.startswith("#")]
    in_use = {name for zone in zones for name in abbreviations(zone) if name.isalpha()} - {"GMT"}
    assert len(in_use) > 40
    assert [
        name for name in in_use if not any(name in abbreviations(z) for z in find_zones(name).names)
    ] == []


def test_every_listed_name_leads_to_its_zone():
    listing = tomllib.loads(files("syllabot.bot.phrases").joinpath("zone_names.toml").read_text("utf-8"))
    for zone, names in [*listing["abbreviations"].items(), *listing["areas"].items()]:
        assert is_zone(zone)
        assert [name for name in names.split(",") if zone not in find_zones(name).names] == []
    for country, names in listing["countries"].items():
        assert [name for name in names.split(",") if not find_zones(name).names] == [], country


@given(st.text(max_size=100) | st.from_regex(r"[a-z ,.]{1,12}", fullmatch=True))
def test_no_text_breaks_a_reader(text):
    assert all(map(is_zone, find_zones(text).names))
    assert all(isinstance(at, time) for at in read_time(text))
    assert read_choice(text, ["", "1", "a b"]) in (None, 0, 1, 2, *Choice)


def test_small_talk_is_told_from_topics():
    talk = (
        "hi;Hiii!;hello there 👋;hey bot, how are you?;Good morning;thanks!;ok thank you;yes;no;idk;I don’t know;"
        "not sure yet;help;what can you do?;who are you;anything;let's go;hmm;lol;test;"
        "안녕하세요;안녕하세요~ 반갑습니다;"
        "ㅎㅇ;ㅋㅋㅋ;네;감사합니다;잘 모르겠어요;아무거나;뭐 할 수 있어?;추천해줘"
    )
    topics = (
        "Go;C;R;AI;Hindi;history;Hello Kitty;hello world;hi-fi;Thanksgiving;yoga;Noh;Oklahoma;testing;self help;"
        "good habits;what is a black hole?;Next.js;LoL;C++;1984;No Man's Sky;"
        "하이킹;네트워크;예술;음악;회계 감사;오페라;시"
    )
    assert [text for text in talk.split(";") if not is_small_talk(text)] == []
    assert [text for text in topics.split(";") if is_small_talk(text)] == []


def test_a_greeting_is_no_part_of_the_topic():
    typed = [
        "Hi, I want to learn chess",
        "hello! chess",
        "hey teach me chess",
        "안녕하세요 체스 배우고 싶어요",
    ]
    assert list(map(read_interest, typed)) == ["chess", "chess", "chess", "체스"]
    assert [read_interest(name) for name in ("Hello Kitty", "Hello, World")] == [
        "Hello Kitty",
        "Hello, World",
    ]


WORDED = ["The wind", "The Moon's gravity", "Water that is not salty", "Heat from the Earth's core"]
REASONED = [
    "In Crimea, because it began on ships there.",
    "In Central Asia, because it came from there along the Silk Road.",
    "Not in Europe, because it sailed from Crimea.",
]
CHOICES = [
    (
        WORDED,
        1,
        "b;B);(b);b.;B?;option B;I think it's b;answer: B;2;2);#2;②;2번;B요;정답은 B입니다;the second one;두 번째",
    ),
    (
        WORDED,
        1,
        "the moon's gravity;Moon’s gravity.;B) The Moon's gravity;gravity;moon's gravty;b because it pulls",
    ),
    (WORDED, 0, "a;wind;it's the wind;first"),
    (WORDED, 3, "the last one;heat from the core"),
    (WORDED, Choice.DO_NOT_KNOW, "idk;I don't know;skip;모르겠어요"),
    (WORDED, Choice.UNCLEAR, "e;7;a or b;A) The Moon's gravity;salty water;water that is salty;the wind?"),
    (
        WORDED,
        None,
        "What is gravity?;why the wind;explain the moon's gravity;a tide is what;thanks;중력이 뭐야?;the",
    ),
    (["4", "8", "2", "16"], Choice.UNCLEAR, "2;4;1;3;5"),
    (["4", "8", "2", "16"], 1, "8;b;option 2;2번"),
    (["1", "2", "3"], 1, "2"),
    (["6 hours", "12 hours", "2 hours"], Choice.UNCLEAR, "2;hours"),
    (["6 hours", "12 hours", "2 hours"], 1, "12;12 hours"),
    (["C", "C++", "Go"], Choice.UNCLEAR, "c"),
    (["C", "C++", "Go"], 1, "c++"),
    (REASONED, 1, "central asia;in Central Asia"),
    (REASONED, Choice.UNCLEAR, "crimea;silk road;europe"),
    (["True", "true", "'1'", "-1"], 1, "true"),
    (["x < 1", "x > 1"], 1, "x>1"),
    (["It increases", "It decreases"], 1, "decreases"),
    (["Vitamin D", "Vitamin A"], 1, "vitamin a"),
    (["바람", "달의 인력", "지구의 자전"], 1, "달의 인력;달의 인력이요;달 인력;인력"),
]


@pytest.mark.parametrize(("options", "meant", "phrases"), CHOICES)
def test_answers_as_people_type_them(options, meant, phrases):
    typed = phrases.split(";")
    assert {phrase: read_choice(phrase, options) for phrase in typed} == dict.fromkeys(typed, meant)


@given(st.lists(st.text(min_size=1, max_size=20).filter(str.strip), min_size=2, max_size=4), st.data())
def test_an_options_own_words_never_pick_another(options, data):
    shown = data.draw(st.integers(0, len(options) - 1))
    assert read_choice(options[shown], options) in (shown, Choice.UNCLEAR)


def test_a_caption_asks_or_only_labels():
    asking = [
        "What is a neap tide?",
        "summarise this",
        "here are my notes, explain part 2",
        "이거 요약해줘",
        "결론이 뭐야",
    ]
    labels = ["my notes", "How to Cook", "can you add this?", "from https://example.org/?p=1", "3장 필기", ""]
    assert [caption for caption in asking + labels if is_question(caption)] == asking
