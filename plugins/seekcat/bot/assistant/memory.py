"""A LangGraph checkpointer on Seekcat's own store."""

from collections.abc import Sequence
from typing import Any

from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.base import (
    BaseCheckpointSaver,
    ChannelVersions,
    Checkpoint,
    CheckpointMetadata,
    CheckpointTuple,
)

from seekcat.store import Store, conversations
from seekcat.store.conversations import Serialised


class ConversationMemory(BaseCheckpointSaver[int]):
    """Holds one person's latest checkpoint.

    The caller saves `latest` in the transaction that records the answer, so a crash cannot leave
    the conversation one turn ahead of the chat.
    """

    def __init__(self, store: Store, person: str) -> None:
        super().__init__()
        with store.reading() as db:
            self.latest: Serialised | None = conversations.load(db, person)

    def get_tuple(self, config: RunnableConfig) -> CheckpointTuple | None:
        if self.latest is None:
            return None
        checkpoint, metadata = self.serde.loads_typed(self.latest)
        return CheckpointTuple(_config_for(checkpoint, config), checkpoint, metadata, pending_writes=[])

    def put(
        self,
        config: RunnableConfig,
        checkpoint: Checkpoint,
        metadata: CheckpointMetadata,
        new_versions: ChannelVersions,
    ) -> RunnableConfig:
        self.latest = self.serde.dumps_typed([checkpoint, metadata])
        return _config_for(checkpoint, config)

    def put_writes(
        self, config: RunnableConfig, writes: Sequence[tuple[str, Any]], task_id: str, task_path: str = ""
    ) -> None:
        """Keep nothing: a turn that fails is dropped whole, so there is nothing to resume."""


def _config_for(checkpoint: Checkpoint, config: RunnableConfig) -> RunnableConfig:
    thread = config["configurable"]["thread_id"]
    return {"configurable": {"thread_id": thread, "checkpoint_ns": "", "checkpoint_id": checkpoint["id"]}}
