"""Telegram's Bot API, with its limits on markup, length, photos and rate. TDLib itself parses the HTML."""

import json
import re
import struct
import threading
from collections import deque
from dataclasses import dataclass, field
from email import message_from_bytes, policy
from itertools import count
from urllib.parse import parse_qsl

import tdjson

from seekcat.domain.clock import Clock
from tests.standins.loopback import Standin

TOKEN = "123456:made-up-token-for-tests"


class Refusal(Exception):
    def __init__(self, code, description, **parameters):
        self.reply = {"ok": False, "error_code": code, "description": description, "parameters": parameters}


@dataclass
class Message:
    id: int
    chat: str
    text: str
    links: list
    photo: str | None
    fields: dict
    at: float
    edits: list = field(default_factory=list)
    keyboard: dict | None = None

    @property
    def shown(self):
        """The text after the last edit."""
        return [self.text, *self.edits][-1]

    @property
    def buttons(self):
        return buttons(self.fields) if self.keyboard is None else self.keyboard

    @property
    def cat(self):
        if self.text.startswith("🔎"):  # A catch-up links many.
            return None
        return next((found[1] for link in self.links if (found := re.search(r"id=(\w+)", link))), None)


@dataclass
class Chat:
    """A chat, and the bot's place in it."""

    type: str
    status: str = "member"
    rights: dict = field(default_factory=dict)
    """An administrator's, a restricted member's, or else everybody's."""
    is_forum: bool = False
    is_blocked: bool = False

    def check_write(self, method):
        if self.is_blocked:
            raise Refusal(403, "Forbidden: bot was blocked by the user")
        if self.type == "channel":
            if not (self.status == "administrator" and self.rights.get("can_post_messages")):
                raise Refusal(400, "Bad Request: need administrator rights in the channel chat")
        elif self.status != "administrator" and method != "sendChatAction":
            right, what = ("messages", "text messages") if method == "sendMessage" else ("photos", "photos")
            if not self.rights.get(f"can_send_{right}", True):
                raise Refusal(400, f"Bad Request: not enough rights to send {what} to the chat")


class Telegram(Standin):
    def __init__(self, clock=None):
        super().__init__()
        self.clock = clock or Clock()
        self.token = TOKEN
        self.messages, self.calls, self.refusals, self.updates = [], [], [], []
        self.faults = deque()
        """One for each coming send: a Refusal, "drop" (no answer), "lose" (sent, but no answer) or None."""
        self.chat_faults = {}
        self.chats = {}
        """Any other chat is private, and has pressed Start."""
        self.administrators = set()
        self.webhook = ""
        self.fetches_photos = True
        self.limits_rate = True
        self.photo_fetches = 0
        self.on_send = lambda message: None
        self._ids = count(1)
        self._lock = threading.RLock()
        self._updated = threading.Condition(self._lock)

    def __exit__(self, *_):
        super().__exit__()
        with self._updated:
            self._updated.notify_all()

    def cats(self, chat=None):
        return [m.cat for m in self.messages if m.cat and chat in (None, m.chat)]

    def notices(self, chat=None):
        return [m.text for m in self.messages if not m.cat and chat in (None, m.chat)]

    def answer(self, request):
        token, method = re.fullmatch(r"/bot(.*)/(\w+)", request.path).groups()
        fields = _fields(request)
        self.calls.append((method, fields))
        try:
            if token != self.token:
                raise Refusal(401, "Unauthorized")
            fault = self.faults.popleft() if self.faults and method.startswith("send") else None
            if isinstance(fault := fault or self.chat_faults.get(fields.get("chat_id")), Refusal):
                raise fault
            if method.startswith("send"):
                self._chat(fields).check_write(method)
            result = None if fault == "drop" else getattr(self, method)(fields)
        except Refusal as refusal:
            self.refusals.append(refusal.reply["description"])
            return request.reply(refusal.reply, refusal.reply["error_code"])
        return request.hang_up() if fault else request.reply({"ok": True, "result": result})

    def forget_times(self):
        """For a test that turns the clock back, which it shares with this stand-in."""
        for message in self.messages:
            message.at = 0

    def add_update(self, update):
        with self._updated:
            self.updates.append(update)
            self._updated.notify_all()

    def getMe(self, fields):
        return {"id": 123456, "is_bot": True, "username": "made_up_bot"}

    def _chat(self, fields):
        return self.chats.get(fields["chat_id"]) or Chat("private")

    def getChat(self, fields):
        chat = self._chat(fields)
        found = {"id": fields["chat_id"], "type": chat.type, "is_forum": chat.is_forum}
        return found | {"permissions": chat.rights} if "group" in chat.type and chat.status == "member" else found

    def getChatMember(self, fields):
        if fields["user_id"] != str(self.getMe(fields)["id"]):
            is_administrator = (fields["chat_id"], fields["user_id"]) in self.administrators
            return {"status": "administrator" if is_administrator else "member"}
        chat = self._chat(fields)
        return {"status": chat.status} | ({} if chat.status == "member" else chat.rights)

    def getWebhookInfo(self, fields):
        return {"url": self.webhook, "has_custom_certificate": False, "pending_update_count": 0}

    def getUpdates(self, fields):
        if self.webhook:
            raise Refusal(409, "Conflict: can't use getUpdates method while webhook is active")
        offset = int(fields.get("offset", 0))

        def is_worth_answering():
            return self.closing.is_set() or any(update["update_id"] >= offset for update in self.updates)

        with self._updated:
            self._updated.wait_for(is_worth_answering, int(fields.get("timeout", 0)))
            self.updates = (
                self.updates[offset:] if offset < 0 else [u for u in self.updates if u["update_id"] >= offset]
            )
            return self.updates[:100]

    def sendMessage(self, fields):
        return self._deliver(fields, *_parse(fields, "text", 4096, "message is too long"), None)

    def sendPhoto(self, fields):
        text, links = _parse(fields, "caption", 1024, "message caption is too long")
        photo = self._photo(fields["photo"])
        return self._deliver(fields, text, links, photo) | {
            "photo": [{"file_id": f"file:{photo.removeprefix('file:')}"}]
        }

    def editMessageCaption(self, fields):
        if not self._edited(fields).photo:
            raise Refusal(400, "Bad Request: there is no caption in the message to edit")
        return self._edit(fields, *_parse(fields, "caption", 1024, "message caption is too long"))

    def editMessageText(self, fields):
        if self._edited(fields).photo:
            raise Refusal(400, "Bad Request: there is no text in the message to edit")
        return self._edit(fields, *_parse(fields, "text", 4096, "message is too long"))

    def editMessageMedia(self, fields):
        media, message = json.loads(fields["media"]), self._edited(fields)
        parsed = _parse(media, "caption", 1024, "message caption is too long")
        message.photo = self._photo(fields.get(media["media"].removeprefix("attach://"), media["media"]))
        message.edits.append(parsed[0])
        return {"message_id": message.id}

    def _edited(self, fields):
        for message in self.messages:
            if (message.chat, str(message.id)) == (fields["chat_id"], fields["message_id"]):
                return message
        raise Refusal(400, "Bad Request: message to edit not found")

    def _edit(self, fields, text, links):
        message = self._edited(fields)
        if (text, buttons(fields)) == (message.shown, message.buttons):
            raise Refusal(400, "Bad Request: message is not modified")
        _check_buttons(fields)
        message.keyboard = buttons(fields)  # An edit without buttons takes them away.
        message.edits.append(text)
        return {"message_id": message.id}

    def sendMediaGroup(self, fields):
        media = json.loads(fields["media"])
        if not 2 <= len(media) <= 10:
            raise Refusal(400, "Bad Request: too many messages to send as an album")
        photos = [self._photo(fields.get(item["media"].removeprefix("attach://"), item["media"])) for item in media]
        sent = self._deliver(fields, "", [], ", ".join(photos))
        return [sent | {"photo": [{"file_id": f"file:{photo.removeprefix('file:')}"}]} for photo in photos]

    def forwardMessage(self, fields):
        message = self._edited(fields | {"chat_id": fields["from_chat_id"]})
        text = [message.text, *message.edits][-1]
        sent = self._deliver(fields, text, [], message.photo)
        return sent | ({"caption": text, "photo": [{"file_id": "file:forwarded"}]} if message.photo else {"text": text})

    def answerCallbackQuery(self, fields):
        return True

    setMyCommands = sendChatAction = answerCallbackQuery

    def _photo(self, photo):
        if isinstance(photo, bytes):
            if not photo.startswith(b"\x89PNG"):
                raise Refusal(400, "Bad Request: IMAGE_PROCESS_FAILED")
            width, height = struct.unpack(">II", photo[16:24])
            if len(photo) > 10 * 2**20 or width + height > 10_000 or max(width / height, height / width) > 20:
                raise Refusal(400, "Bad Request: PHOTO_INVALID_DIMENSIONS")
            return "upload"
        if not photo.startswith("file:"):
            self.photo_fetches += 1
            if not (self.fetches_photos and re.match(r"https?://", photo)):
                raise Refusal(400, "Bad Request: failed to get HTTP URL content")
        return photo

    def _deliver(self, fields, text, links, photo):
        with self._lock:
            chat, now = fields["chat_id"], self.clock.now()
            if fields.get("message_thread_id") == "1":
                raise Refusal(400, "Bad Request: message thread not found")
            _check_buttons(fields)
            if self.limits_rate:
                self._limit_rate(chat, now)
            self.messages.append(message := Message(next(self._ids), chat, text, links, photo, fields, now))
        self.on_send(message)
        return {"message_id": message.id, "chat": {"id": chat}}

    def _limit_rate(self, chat, now):
        def sent_within(seconds, only=None):
            return sum(m.at > now - seconds and only in (None, m.chat) for m in self.messages[-400:])

        if sent_within(0.99, chat) or sent_within(1) >= 30 or (chat.startswith("-") and sent_within(59.9, chat) >= 20):
            raise Refusal(429, "Too Many Requests: retry after 1", retry_after=1)


def buttons(fields):
    rows = json.loads(fields.get("reply_markup", "{}")).get("inline_keyboard", [])
    return {button["text"]: button["callback_data"] for row in rows for button in row}


def _check_buttons(fields):
    if any(len(data.encode()) > 64 for data in buttons(fields).values()):
        raise Refusal(400, "Bad Request: BUTTON_DATA_INVALID")


def _fields(request):
    kind = request.headers.get("Content-Type", "")
    if not kind.startswith("multipart"):
        return dict(parse_qsl(request.body.decode()))
    form = message_from_bytes(f"Content-Type: {kind}\r\n\r\n".encode() + request.body, policy=policy.HTTP)
    values = {}
    for part in form.iter_parts():
        data = part.get_payload(decode=True)
        values[part.get_param("name", header="content-disposition")] = data if part.get_filename() else data.decode()
    return values


def _parse(fields, name, limit, too_long):
    text, links = fields.get(name, ""), []
    if len(text.encode()) > 32768:
        raise Refusal(400, "Bad Request: text is too long")
    if fields.get("parse_mode") == "HTML":
        request = {"@type": "parseTextEntities", "text": text, "parse_mode": {"@type": "textParseModeHTML"}}
        reply = json.loads(tdjson.td_execute(json.dumps(request).encode()))
        if reply["@type"] == "error":
            raise Refusal(400, f"Bad Request: c{reply['message'][1:]}")
        text, links = reply["text"], [e["type"]["url"] for e in reply["entities"] if "url" in e["type"]]
    if len(text.encode("utf-16-le")) // 2 > limit:
        raise Refusal(400, f"Bad Request: {too_long}")
    if name == "text" and not text.strip():
        raise Refusal(400, "Bad Request: message text is empty")
    return text, links


tdjson.td_execute(b'{"@type": "setLogVerbosityLevel", "new_verbosity_level": 0}')
