"""Questions from a built-in data set or a user's file: read, screened and sampled."""

from generation.inputs.questions.loading import load_questions
from generation.inputs.questions.question import Question

__all__ = ["Question", "load_questions"]
