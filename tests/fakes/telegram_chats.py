"""The chats behind the Telegram fake, and the people who write in them."""

import time
from dataclasses import dataclass, field

BOT = {"id": 4242, "is_bot": True, "first_name": "Syllabot", "username": "thebot"}


@dataclass
class Message:
    """One of the bot's."""

    id: int
    chat: "Chat"
    thread_id: int | None
    silent: bool
    answering: int | None
    text: str = ""
    entities: list = field(default_factory=list)
    keyboard: list = field(default_factory=list)
    file: tuple | None = None  # name and content
    edits: int = 0
    at: float = field(default_factory=time.monotonic)

    @property
    def buttons(self):
        return {button["text"]: button["callback_data"] for row in self.keyboard for button in row}

    def wire(self):
        return self.chat.envelope(self.id, BOT, self.thread_id) | {
            "caption" if self.file else "text": self.text
        }


@dataclass
class Chat:
    id: int
    kind: str
    forum: bool = False
    messages: list = field(default_factory=list)
    admins: set = field(default_factory=set)
    closed_topics: set = field(default_factory=set)
    voice_refusal: str = ""  # Telegram's words, if voice messages are forbidden here
    refusal: Exception | None = None  # of every send, once the bot is blocked or the group has moved

    def wire(self):
        return {"id": self.id, "type": self.kind} | ({"is_forum": True} if self.forum else {})

    def envelope(self, message_id, author, thread_id):
        topic = {"message_thread_id": thread_id, "is_topic_message": True} if thread_id else {}
        return {
            "message_id": message_id,
            "date": int(time.time()),
            "chat": self.wire(),
            "from": author,
        } | topic


@dataclass
class User:
    """Someone in one chat. `dataclasses.replace(user, chat=group)` is the same person in another."""

    server: object
    id: int
    name: str
    language: str
    chat: Chat
    thread_id: int | None = None
    toasts: list = field(default_factory=list)

    @property
    def messages(self):
        return [message for message in self.chat.messages if message.thread_id == self.thread_id]

    def wire(self):
        return {"id": self.id, "is_bot": False, "first_name": self.name, "language_code": self.language}

    def send(self, text=None, *, reply_to=None, file=None, kind="document", **fields):
        """Returns the update. A `file` is a name and its content, sent as a document, voice, audio or video."""
        message = self.chat.envelope(self.server.new_id(), self.wire(), self.thread_id) | fields
        if text:
            message["caption" if file else "text"] = text
        if reply_to:
            message["reply_to_message"] = reply_to.wire()
        if file:
            file_id = f"file{self.server.new_id()}"
            self.server.files[file_id] = file[1]
            message[kind] = {
                "file_id": file_id,
                "file_unique_id": file_id,
                "file_name": file[0],
                "file_size": len(file[1]),
            } | ({} if kind == "document" else {"duration": 2})
        return self.server.push(message=message)

    def press(self, label, message=None):
        """Press the newest button with this label, and return its message."""
        message = message or next(m for m in reversed(self.messages) if label in m.buttons)
        self.tap(message.buttons[label], message)
        return message

    def tap(self, data, message):
        query_id = str(self.server.new_id())
        self.server.open_taps[query_id] = self
        query = {"id": query_id, "from": self.wire(), "chat_instance": "1", "data": data}
        return self.server.push(callback_query=query | {"message": message.wire()})

    async def expect(self, text, *, count=1, timeout=60):  # noqa: ASYNC109
        """Wait until `count` messages here hold `text`, and return the newest."""

        def found():
            matching = [message for message in self.messages if text in message.text]
            return matching[-1] if len(matching) >= count else None

        try:
            return await self.server.until(found, timeout)
        except TimeoutError:
            raise AssertionError(f"{text!r} is not in {[m.text[:80] for m in self.messages]}") from None

    def block(self, *, tell=True):
        """Block the bot or, in a group, remove it."""
        self.server.shut_out(self.chat)
        if tell:
            self._change_membership("member", "kicked")

    def unblock(self, *, tell=True):
        self.chat.refusal = None
        if tell:
            self._change_membership("kicked", "member")

    def _change_membership(self, old, new):
        def member(status):
            return {"status": status, "user": BOT} | ({"until_date": 0} if status == "kicked" else {})

        change = {"old_chat_member": member(old), "new_chat_member": member(new), "date": int(time.time())}
        self.server.push(my_chat_member={"chat": self.chat.wire(), "from": self.wire()} | change)
