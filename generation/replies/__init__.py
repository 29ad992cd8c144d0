"""Reading a model's reply: rightly, or not at all."""

from generation.replies.labels import Label, read_label
from generation.replies.text import read_answer
from generation.replies.verdicts import Verdict, read_verdict

__all__ = ["Label", "Verdict", "read_answer", "read_label", "read_verdict"]
