import numpy as np
import pytest
from sqlalchemy import delete

from syllabot.domain.errors import ModelError
from syllabot.models.embedding import Embedder
from syllabot.models.reranking import Reranker
from syllabot.run import Run
from syllabot.storage.articles import LibraryEntry
from syllabot.tutor.library import Library
from tests.bot.features.questions.material import TIDES
from tests.databases import on_both


class TwoMeanings(Embedder):
    """Knows the sea from the sky, in two languages."""

    def __init__(self, hub_id="two-meanings"):
        super().__init__(hub_id)
        self.embedded = []

    async def dimension(self):
        return 2

    async def embed(self, text):
        self.embedded.append(text)
        return np.array([1, 0] if "tides" in text or "밀물" in text else [0, 1], np.float32)


@on_both
async def test_search_follows_the_library_and_keeps_the_article_and_page(school, give, tutor):
    ada = school.person()
    filler = "Nothing much is said on this page. " * 34 + "\n\n"
    book = await give(ada, filler + TIDES, page_starts=(0, len(filler)))
    learner = await ada.learner()
    [found] = await tutor.library.search(Run(), learner.id, "neap")
    citation = found.cite("Neap tides happen")
    assert (citation.article_id, citation.page) == (book.id, 2)

    await give(ada, "토크나이저는 글을 숫자로 바꿉니다.", title="토큰")
    assert [p.title for p in await tutor.library.search(Run(), learner.id, "토크나이저가 뭐야?")] == ["토큰"]
    async with tutor.db.write() as session:
        await session.execute(delete(LibraryEntry).where(LibraryEntry.article_id == 1))
    assert await tutor.library.search(Run(), learner.id, "neap") == []


@on_both
async def test_embeddings_cross_languages_and_are_cached_by_text_and_model(school, give, tutor):
    ada, bob = school.person(), school.person("Bob")
    for person in (ada, bob):
        await give(person, TIDES, private=True)
    await give(ada, "Stars shine by fusion.", title="Stars")
    ids = [(await person.learner()).id for person in (ada, bob)]
    first, again, other = TwoMeanings(), TwoMeanings(), TwoMeanings("another-model")
    for embedder in (first, again, other):
        library = Library(tutor.db, embedder)
        for learner_id in ids:
            await library.prepare(learner_id)
        assert [found.title for found in await library.search(Run(), ids[0], "밀물")] == ["Tides"]
    assert [len(embedder.embedded) for embedder in (first, again, other)] == [3, 1, 3]


async def test_without_a_working_embedding_model_keywords_serve(school, give, tutor):
    class Missing(Embedder):
        async def loaded(self):
            raise ModelError("It could not be downloaded.")

    ada, library, run = school.person(), Library(tutor.db, Missing("none")), Run()
    await give(ada, TIDES)
    learner = await ada.learner()
    await library.prepare(learner.id)
    assert await library.search(run, learner.id, "neap tides") and run.steps[0].tool == "keywords"


@pytest.mark.real
async def test_the_real_models_know_meaning_across_languages():
    embedder = Embedder("sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2")
    texts = ("The cat sits outside", "고양이가 밖에 앉아 있다", "Stock prices fell")
    cat, korean_cat, stocks = [await embedder.embed(text) for text in texts]
    assert cat @ korean_cat > 0.8 and cat @ stocks < 0.2
    passages = ["Tides are caused by the pull of the Moon.", "Bread rises because of yeast."]
    for question, english in (("What causes tides?", True), ("조석의 원인은 무엇인가요?", False)):
        right, wrong = await Reranker().relevance(Run(), question, passages, english=english)
        assert right > 1 > wrong


@pytest.mark.real
async def test_the_real_reader_sees_a_false_premise():
    reranker, text = Reranker(), "Tides: The gauge at Brest was installed in 1806 by the navy."
    true = await reranker.answerability(Run(), "When was the gauge at Brest installed?", text)
    false = await reranker.answerability(Run(), "When was the gauge at Brest removed?", text)
    assert true > 3 and false < -7
