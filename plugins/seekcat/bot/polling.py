"""The bot's process: stores each update before confirming it, and works each chat in its own lane."""

import json
import threading
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from dataclasses import replace

from seekcat.bot import commands, dispatch
from seekcat.bot.assistant import Assistant
from seekcat.bot.context import Json, Reply, chat_of, text_to
from seekcat.delivery.channels.base import Moved, SendError, SlowDown, WrongForm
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
        self._lanes: dict[str, ThreadPoolExecutor] = defaultdict(lambda: ThreadPoolExecutor(1))
        self._settings_time = watch.project.settings_file.stat().st_mtime_ns
        self._open_desk(watch)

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
            for lane in self._lanes.values():
                lane.shutdown(cancel_futures=True)

    def _open_desk(self, watch: Watch) -> None:
        log.info("Serving %s.", count(len(watch.subscribers), "subscriber"))
        watch.register_shelters()  # Now, and not inside a command's transaction.
        self._desk = Assistant(watch)
        threading.Thread(target=self._desk.library.refresh, daemon=True).start()

    def _poll(self, offset: int) -> int:
        """The next call's offset confirms these updates, which are safely stored by then."""
        updates = self._api.call("getUpdates", offset=offset, timeout=POLL_SECONDS, allowed_updates=_KINDS)
        watch = self._desk.watch
        if updates:
            with watch.store.writing() as db:
                inbox.add(db, [(chat, update) for update in updates if (chat := chat_of(update))], watch.clock.now())
        # After a quiet week Telegram's ids start anywhere, so an old offset must not linger.
        return int(updates[-1]["update_id"]) + 1 if updates else 0

    def _hand_out(self) -> None:
        self._follow_settings()
        watch = self._desk.watch
        with watch.store.reading() as db:
            chats = inbox.waiting_chats(db)
        for chat in chats:
            self._lanes[chat if dispatch.subscriber_in(watch, chat) else "strangers"].submit(self._drain, chat)

    def _follow_settings(self) -> None:
        watch = self._desk.watch
        try:
            if (changed := watch.project.settings_file.stat().st_mtime_ns) != self._settings_time:
                self._settings_time = changed
                self._open_desk(replace(watch, settings=load_settings(watch.project.settings_file)))
        except (SettingsError, OSError) as error:
            log.warning("%s The bot keeps its earlier settings.", error)

    def _drain(self, chat: str) -> None:
        """After a fault, the next poll hands the chat out again."""
        watch = self._desk.watch
        try:
            while not self.stopping.is_set():
                with watch.store.reading() as db:
                    item = inbox.next_for(db, chat)
                if item is None:
                    break
                replies = self._apply(item.id, item.update) if item.replies is None else item.replies
                for done, reply in enumerate(replies, 1):
                    self._send(reply)
                    with watch.store.writing() as db:
                        inbox.set_replies(db, item.id, replies[done:])
            with closing(Sender(watch, Run("bot"))) as sender:
                sender.deliver(only="handover")
        except SeekcatError as error:
            log.warning("%s", error)

    def _apply(self, update_id: int, update: Json) -> list[Reply]:
        desk = self._desk
        try:
            effect = dispatch.prepare(desk, update, self._send_if_possible)
            with desk.watch.store.writing() as db:
                inbox.set_replies(db, update_id, replies := effect(db))
        except StoreError:
            raise
        except Exception:  # One bad update must not block its chat for ever.
            log.exception("An update could not be handled.")
            replies = [text_to(str(chat_of(update)), "Sorry, that went wrong. Please try again.")]
        return replies

    def _send(self, reply: Reply) -> None:
        while True:
            try:
                self._api.call(**reply)
            except SlowDown as pause:
                time.sleep(min(pause.seconds, POLL_SECONDS))
                if not self.stopping.is_set():
                    continue
                raise
            except (WrongForm, Moved, SendError) as error:
                if isinstance(error, SendError) and (not error.lasting or error.scope == "channel"):
                    raise
                log.warning("A reply was dropped. %s", error)
            return

    def _send_if_possible(self, reply: Reply) -> None:
        with suppress(SeekcatError):
            self._api.call(**reply)
