"""What the runner needs from an engine."""

from collections.abc import Callable, Sequence
from typing import Protocol

from generation.calls import Outcome, Reply, Request
from generation.engines.dialect import Dialect

Deliver = Callable[[Request, Outcome], None]


class Engine(Protocol):
    def run(self, groups: Sequence[Sequence[Request]], deliver: Deliver) -> None:
        """Answer every request, and deliver each outcome once, as soon as it is known.

        The requests are distinct and of one type. A group holds those about one question, in
        prompt order, so neighbours share the longest prefixes. An error that every later call
        would meet too is raised, as is anything that `deliver` raises.
        """

    def close(self) -> None:
        """Free the weights, or stop the server that this engine started."""


class Server(Protocol):
    """An OpenAI-compatible server that has been probed."""

    dialect: Dialect

    def expect(self, requests: Sequence[Request]) -> None:
        """Find out whether it would cut any of these prompts, or drop their system message."""

    def record(self, reply: Reply) -> None:
        """Store and count a call that no task asked for."""
