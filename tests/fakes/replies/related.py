"""Suggests subjects that have no word in common with the finished one."""

from tests.fakes.providers import responder

_SUBJECTS = (
    "glaciers volcanoes estuaries monsoons comets reefs deserts geysers auroras canyons lagoons fjords"
)


@responder("RelatedSubjects")
def related(call):
    return {"subjects": call.random.sample([s for s in _SUBJECTS.split() if s not in call.user], 3)}
