import pytest

from syllabot.text.languages import is_english, is_in_language


@pytest.mark.parametrize(
    ("text", "english"),
    [
        ("Lists are mutable.", True),
        ("Beyoncé sang.", True),
        ("Gödel proved it.", True),
        ("Cells die.", True),
        ("리스트는 바꿀 수 있다.", False),
        ("Python list는 mutable 객체이다.", False),
        ("Списки изменяемы.", False),
        ("Las listas son mutables y se pueden cambiar en el programa.", False),
    ],
)
def test_english_is_told_from_other_languages(text, english):
    assert is_english(text) is english


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("ko", "TCP는 패킷을 다시 보낸다."),
        ("ja", "TCP はパケットを再送する。"),
        ("zh-TW", "TCP 會重傳封包。"),
        ("ru", "TCP повторяет пакеты."),
        ("hi", "TCP पैकेट दोबारा भेजता है।"),
        ("ta", "TCP பொட்டலங்களை மீண்டும் அனுப்பும்."),
    ],
)
def test_a_language_is_known_by_its_script_whatever_names_it_quotes(language, text):
    assert is_in_language(text, language) and is_in_language("1,500 – 2%", language)
    assert not is_in_language("TCP sends packets again.", language)
