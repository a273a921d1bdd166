import asyncio


class Gate:
    """Holds the model calls that match `when` until it is opened."""

    def __init__(self, providers, when):
        self.reached, self._opened = asyncio.Event(), asyncio.Event()
        providers.always(self._hold, when=when)

    def open(self):
        self._opened.set()

    async def _hold(self, call):
        self.reached.set()
        await self._opened.wait()
