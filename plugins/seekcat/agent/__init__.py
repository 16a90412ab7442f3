"""Models, their budget, and the agent that writes notes. LangChain is imported only once there is a card to write."""

from seekcat.agent.composing import compose_and_send

__all__ = ["compose_and_send"]
