import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from syllabot.text.ranking import KeywordIndex, postings
from syllabot.text.sentences import fingerprint_terms, terms

WORDS = st.lists(st.sampled_from(["tide", "moon", "sun", "조석", "the"]), max_size=6).map(" ".join)


@given(st.lists(st.lists(WORDS, max_size=3), max_size=4), WORDS)
def test_an_index_grown_by_articles_ranks_as_one_built_at_once(articles, query):
    grown = KeywordIndex()
    for passages in articles:
        grown = grown.extended([(postings("", passages), len(passages))])
    everything = [passage for passages in articles for passage in passages]
    whole = KeywordIndex(everything)
    assert np.allclose(grown.relative_scores(query), whole.relative_scores(query))


def test_a_stopword_that_names_a_construct_is_searched_for():
    texts = ['The "while" statement repeats, with no end.', 'The "with" statement wraps a block.']
    scores = KeywordIndex(texts).relative_scores("What does the with statement do?")
    assert scores[1] > 2 * scores[0]


def test_korean_question_words_and_endings_are_no_keywords():
    texts = ["그러면 어떻게 하나요? 무엇인가요?", "패딩은 문장의 길이를 맞춥니다."]
    scores = KeywordIndex(texts).relative_scores("패딩은 어떻게 하나요?")
    assert scores[0] == 0 < scores[1]


@pytest.mark.parametrize(
    ("query", "about_it", "same_consonants"),
    [
        ("दिल", "दिल खून को पंप करता है।", "दाल में प्रोटीन होता है।"),  # heart, lentils
        ("கிளி", "கிளி பேசும்.", "குளி தினமும்."),  # parrot, bathe
        ("ปู", "ปูเดินบนทราย", "ปีใหม่"),  # crab, year
    ],
)
def test_a_word_with_vowel_marks_finds_itself_and_no_other(query, about_it, same_consonants):
    assert KeywordIndex([same_consonants, about_it]).best(query, 2) == [1]


def test_keywords_in_other_scripts_and_all_fingerprints_are_cut_as_they_were_stored():
    others = "İzmir при\u0301лив المَدّ 조석은 tides"
    assert (
        terms(others)
        == fingerprint_terms(others)
        == ["zmir", "при", "лив", "الم", "د", "조석", "석은", "tide"]
    )
    assert fingerprint_terms("भारत น้ำขึ้น") == ["भ", "रत", "น", "าข", "น"]
