"""Does library search put the answer among its best five passages?"""

from collections.abc import Sequence
from pathlib import Path

from pydantic import JsonValue

from syllabot.domain.articles import Article
from syllabot.evals.corpus import FILES, CorpusQuestion, read_corpus
from syllabot.evals.kind import EvalKind, EvalReport, Trial, share
from syllabot.run import Run
from syllabot.tutor.library import scratch_library


async def evaluate(trial: Trial, files: list[Path]) -> EvalReport:
    corpus = read_corpus(files)
    async with scratch_library(trial.settings, corpus.articles) as (library, reader):
        await library.prepare(reader)
        searches = Run()  # they cost nothing, and a stored step for each would bury the trace

        async def search(row: CorpusQuestion) -> Sequence[Article]:
            return await library.search(searches, reader, row.question)

        found = await trial.each(corpus.questions, search, at_once=1)

    hits: dict[str, list[bool]] = {}
    for row, passages in found:
        if row.answers and not corpus.lacks_the_article_of(row):
            own = (p for p in passages if row.article_id in (None, corpus.row_ids[p.id]))
            hits.setdefault(row.lang, []).append(any(row.is_answered_by(passage.text) for passage in own))
    everything = [hit for some in hits.values() for hit in some]
    scores: dict[str, JsonValue] = {
        "labelled": len(everything),
        "answer_in_best_five": share(everything),
        **{f"answer_in_best_five_{language}": share(some) for language, some in hits.items()},
        "method": searches.steps[-1].tool,
    }
    items: list[dict[str, JsonValue]] = [
        {"id": row.id, "passages": [{"article_id": corpus.row_ids[p.id], "text": p.text} for p in passages]}
        for row, passages in found
    ]
    return EvalReport(items=items, scores=scores if everything else {})


KIND = EvalKind(FILES, evaluate, least_files=2)
