"""A stand-in for the entailment model."""


class Scripted:
    """Gives a hypothesis the probability of the first listed word that it holds."""

    def __init__(self, hub_id, **by_word):
        self.hub_id, self.by_word, self.pairs = hub_id, by_word, []

    async def is_multilingual(self):
        return False

    async def entailment(self, pairs):
        self.pairs += pairs
        return [next((p for word, p in self.by_word.items() if word in h), 0.01) for _, h in pairs]

    async def contradiction(self, pairs):
        return [0.01] * len(pairs)
