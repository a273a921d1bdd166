"""A stand-in for the entailment model."""

from syllabot.models.entailment import Relation

RULED_OUT = Relation(follows=0.01, clashes=0.98)


class Scripted:
    """Gives a hypothesis the relation of the first listed word that it holds. A number says how surely it follows."""

    def __init__(self, hub_id, **by_word):
        self.hub_id, self.by_word, self.pairs = hub_id, by_word, []

    async def is_multilingual(self):
        return False

    async def relations(self, pairs):
        self.pairs += pairs
        found = [next((p for word, p in self.by_word.items() if word in h), 0.01) for _, h in pairs]
        return [one if isinstance(one, Relation) else Relation(one, 0.01) for one in found]
