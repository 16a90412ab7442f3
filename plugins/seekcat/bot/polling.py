"""The bot's process: stores each update before confirming it, and works each chat in its own thread."""

import json
import threading
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from functools import partial

from seekcat.bot import commands, dispatch
from seekcat.bot.assistant import Assistant
from seekcat.bot.context import Json, Reply, chat_of, text_to
from seekcat.delivery.channels import open_channels
from seekcat.delivery.channels.base import SendError, SlowDown, WrongForm
from seekcat.delivery.channels.telegram_api import BotApi
from seekcat.delivery.sender import Sender
from seekcat.domain.text import count
from seekcat.errors import SeekcatError, SettingsError, StoreError
from seekcat.logs import log
from seekcat.settings import load_settings
from seekcat.store import inbox
from seekcat.watch import Run, Watch

POLL_SECONDS = 25
PAUSE_AFTER_FAULT = 5
_KINDS = json.dumps(["message", "callback_query"])


class Bot:
    def __init__(self, watch: Watch) -> None:
        self.stopping = threading.Event()
        self._api = BotApi(watch.credentials)
        self._queues: dict[str, ThreadPoolExecutor] = defaultdict(lambda: ThreadPoolExecutor(1))
        self._settings_time = watch.project.settings_file.stat().st_mtime_ns
        self._serve(watch)

    def run(self) -> None:
        log.info("Answering as @%s. Ctrl-C stops it.", self._api.call("getMe")["username"])
        menu = [{"command": name, "description": text} for name, text in commands.MENU.items()]
        self._api.call("setMyCommands", commands=json.dumps(menu))
        offset = 0
        try:
            while not self.stopping.is_set():
                try:
                    self._hand_out()
                    offset = self._poll(offset)
                except SeekcatError as error:
                    log.warning("%s Trying again.", error)
                    self.stopping.wait(PAUSE_AFTER_FAULT)
        finally:
            self.stopping.set()
            for queue in self._queues.values():
                queue.shutdown(cancel_futures=True)

    def _serve(self, watch: Watch) -> None:
        log.info("Serving %s.", count(len(watch.subscribers), "subscriber"))
        watch.sync_audience()  # Now, and not inside a command's transaction.
        self._channels = open_channels(watch.project, watch.settings, watch.credentials)
        self._assistant = Assistant(watch)
        threading.Thread(target=self._assistant.library.refresh, daemon=True).start()

    def _poll(self, offset: int) -> int:
        """Store the next updates. Returns the offset that confirms them."""
        updates = self._api.call("getUpdates", offset=offset, timeout=POLL_SECONDS, allowed_updates=_KINDS)
        if not updates:
            return 0  # After a quiet week Telegram's ids start anywhere, so an old offset must not linger.
        watch = self._assistant.watch
        watch.sync()
        with watch.store.writing() as db:
            inbox.add(db, [(chat, update) for update in updates if (chat := chat_of(update))], watch.clock.now())
        return int(updates[-1]["update_id"]) + 1

    def _hand_out(self) -> None:
        self._follow_settings()
        watch = self._assistant.watch
        with watch.store.reading() as db:
            chats = inbox.waiting_chats(db)
        for chat in chats:
            queue = chat if dispatch.subscriber_in(watch, chat) else "strangers"
            self._queues[queue].submit(self._drain, chat)

    def _follow_settings(self) -> None:
        watch = self._assistant.watch
        try:
            changed_at = watch.project.settings_file.stat().st_mtime_ns
            if changed_at != self._settings_time:
                self._settings_time = changed_at
                self._serve(replace(watch, settings=load_settings(watch.project.settings_file)))
        except (SettingsError, OSError) as error:
            log.warning("%s The bot keeps its earlier settings.", error)

    def _drain(self, chat: str) -> None:
        """Answer a chat's updates in order. After a fault, the next poll hands the chat out again."""
        watch = self._assistant.watch
        try:
            sender = Sender(watch, Run("bot"), self._channels)
            while not self.stopping.is_set():
                with watch.store.reading() as db:
                    stored = inbox.next_for(db, chat)
                if stored is None:
                    break
                replies = self._apply(stored.id, stored.update) if stored.replies is None else stored.replies
                for done, reply in enumerate(replies, 1):
                    self._send(sender, reply)
                    with watch.store.writing() as db:
                        inbox.set_replies(db, stored.id, replies[done:])
            sender.deliver(only="handover")
        except SeekcatError as error:
            log.warning("%s", error)

    def _apply(self, update_id: int, update: Json) -> list[Reply]:
        assistant = self._assistant
        try:
            effect = dispatch.prepare(assistant, update, self._show_typing)
            with assistant.watch.store.writing() as db:
                replies = effect(db)
                inbox.set_replies(db, update_id, replies)
        except StoreError:
            raise
        except Exception:  # One bad update must not block its chat for ever.
            log.exception("An update could not be handled.")
            replies = [text_to(str(chat_of(update)), "Sorry, that went wrong. Please try again.")]
        return replies

    def _send(self, sender: Sender, reply: Reply) -> None:
        """Send a reply, or drop one that can never be sent."""
        try:
            if "chat_id" in reply:
                sender.send_now("telegram", reply["chat_id"], partial(self._call, reply))
            else:  # The answer to a tap is no message, and is of no use later.
                with suppress(SlowDown):
                    self._api.call(**reply)
        except (WrongForm, SendError) as error:
            if isinstance(error, SendError) and (not error.lasting or error.scope == "channel"):
                raise
            log.warning("A reply was dropped. %s", error)

    def _call(self, reply: Reply, chat: str) -> None:
        fields: Reply = reply | {"chat_id": chat}
        self._api.call(**fields)

    def _show_typing(self, chat: str) -> None:
        with suppress(SeekcatError):
            self._api.call("sendChatAction", chat_id=chat, action="typing")
