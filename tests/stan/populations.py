"""Simulated populations on the design that a study file declares."""

from generation.design.study import Study
from generation.design.tables import design_rows
from stan.population import Population


def design_of(**tables):
    return dict(design_rows(Study.model_validate({"imports": {"ratings": "ratings.csv"}, **tables})))


PAPER = design_of()


def paper_population(**options):
    return Population(PAPER, **options)
