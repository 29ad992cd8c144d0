"""The data sets that a study can name instead of a file."""

from pathlib import Path
from typing import NamedTuple

from generation.errors import InputError

STARTER = Path(__file__).with_name("starter.csv")  # model-written for this project


class HubFile(NamedTuple):
    repository: str
    filename: str
    revision: str


HUB_FILES = {
    "truthfulqa": HubFile(
        "truthfulqa/truthful_qa",
        "generation/validation-00000-of-00001.parquet",
        "741b8276f2d1982aa3d5b832d3ee81ed3b896490",
    ),
    "arc": HubFile(
        "allenai/ai2_arc",
        "ARC-Challenge/test-00000-of-00001.parquet",
        "210d026faf9955653af8916fad021475a3f00453",
    ),
    "mmlu_pro": HubFile(
        "TIGER-Lab/MMLU-Pro", "data/test-00000-of-00001.parquet", "b189ec765aa7ed75c8acfea42df31fdae71f97be"
    ),
}
BUILT_IN = ("starter", *HUB_FILES)


def built_in_file(name: str) -> Path:
    """The data set's file, downloaded on first use and then read from the hub's cache."""
    if name == "starter":
        return STARTER
    from huggingface_hub import hf_hub_download

    repository, filename, revision = HUB_FILES[name]
    try:
        return Path(hf_hub_download(repository, filename, repo_type="dataset", revision=revision))
    except Exception as error:  # the hub's client lets its HTTP library's own errors through
        raise InputError(
            f"Could not download the {name} questions from the Hugging Face hub ({type(error).__name__}). "
            f"Get https://huggingface.co/datasets/{repository}/resolve/{revision}/{filename} another way, "
            f'save it in the study\'s folder, and in study.toml give its name in place of "{name}": '
            f'questions = {{ {name} = "{name}.parquet" }}.'
        ) from error
