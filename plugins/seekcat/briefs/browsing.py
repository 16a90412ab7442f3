"""The browsing agent, wrapped as one tool."""

from collections.abc import Callable
from typing import Any

from langchain_core.runnables import Runnable
from langchain_core.tools import BaseTool, tool

MOST_CALLS = 3
MakeAgent = Callable[..., Runnable[Any, Any]]


def browsing_tool(make_agent: MakeAgent, open_link: Callable[[int], str], is_over: Callable[[], bool]) -> BaseTool:
    @tool
    def read_link(number: int) -> str:
        """Read the linked page that has this number."""
        return open_link(number)

    agent = make_agent("browse", tools=[read_link], most_calls=MOST_CALLS, is_done=is_over)

    @tool
    def browse_site(page: str) -> str:
        """From a page and its numbered links, read the few others on its site that a brief needs."""
        # One link at a time, so that the limits hold.
        return str(agent.invoke({"text": page}, {"max_concurrency": 1})["messages"][-1].text)

    return browse_site
