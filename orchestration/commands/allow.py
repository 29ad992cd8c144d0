"""`asch allow`: agree to what a study sends to other machines, and to its own dbt models."""

from pathlib import Path

from generation.design.study_file import read_study
from orchestration.trust.consent import Consent


def allow_study(study: Path) -> None:
    consent = Consent(read_study(study), study)
    if not (consent.remote or consent.own_files):
        print(
            "This study sends nothing to another machine and has no dbt models, so there is nothing to allow."
        )
        return
    print(consent.describe())
    print(f"Allowed. To take that back, delete {consent.give()}")
