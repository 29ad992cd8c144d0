import pytest

from generation.design.study_file import read_study
from generation.errors import InputError
from generation.experiment import Experiment
from orchestration.commands.create import PRESETS

MODELS = '[models.a]\nengine = "torch"\nmodel = "x/a"\n[models.n]\nengine = "nli"\nmodel = "x/n"\n'
VALID = MODELS + '[conformity]\nquestions = { s = "starter" }\ngenerators = ["a"]\njudges = ["n"]\n'


def study_in(folder, text, encoding="utf-8"):
    (folder / "study.toml").write_text(text, encoding=encoding)
    return folder


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (VALID.replace("judges", "judgse"), r"unknown key `conformity.judgse`. Did you mean `judges`"),
        (VALID.replace("[conformity]", "[conformty]"), "Did you mean `conformity`"),
        (VALID.replace('model = "x/a"', 'modle = "x/a"'), r"`models.a.modle`. Did you mean `model`"),
        (VALID.replace('["a"]', '["b"]'), r"conformity.generators names 'b', but there is no \[models.b\]"),
        (VALID.replace('["a"]', '["n"]'), "an nli model cannot write text"),
        (VALID.replace('["a"]', '["a", "a"]'), "names 'a' twice"),
        (VALID + 'classifier = "n"', "is also a judge"),
        pytest.param("seed = " + "[" * 5000 + "]" * 5000, "far deeper", id="nested lists"),
        pytest.param("seed = " + "{a = " * 5000 + "1" + "}" * 5000, "far deeper", id="nested tables"),
        pytest.param("a." * 100_000 + "a = 1", "far deeper", id="dotted key"),
        pytest.param("[" + "'a'." * 100_000 + "a]", "far deeper", id="dotted table"),
        (VALID + "peers = 5", "`conformity.peers`.*multiple of 2"),
        (VALID + 'limit = "20"', "`conformity.limit`.*integer"),
        (VALID + "limit = \n", "not valid TOML.*line 11"),
        (VALID.replace("{ s =", '{ "a/b" ='), "a name may hold only"),
        (
            VALID.replace('["n"]', '["n", "m"]') + '[models.m]\nengine = "nli"\nmodel = "x/n"',
            "share their replies",
        ),
        (
            VALID.replace("models.a", 'models."a.1"')
            .replace("models.n", "models.a-1")
            .replace('"a"', '"a.1"')
            .replace('"n"', '"a-1"'),
            "only in punctuation",
        ),
        (MODELS, "nothing to run"),
        (VALID + "[pairwise]\nsamples = 2", "needs `judges`"),
        (VALID + '[pairwise]\njudges = ["a"]', "two or more systems"),
    ],
)
def test_a_mistake_is_named(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        read_study(study_in(tmp_path, text))


def test_a_file_saved_on_windows_is_the_same_study(tmp_path):
    clean = read_study(study_in(tmp_path, VALID))
    assert read_study(study_in(tmp_path, VALID.replace("\n", "\r\n"), "utf-8-sig")) == clean
    assert clean.conformity.stance_model == "n"


def test_the_paper_preset_has_the_papers_design():
    design = read_study(PRESETS / "paper").conformity
    assert (len(design.questions), design.limit, len(design.generators), design.reference) == (
        3,
        500,
        4,
        "anchors",
    )


@pytest.mark.parametrize(
    ("preset", "tasks"),
    [
        ("debate", 20 * (3 * 3 * 5 + 2) + 10 * (8 + 6)),
        ("demo", 16 * (8 + 8 + 18) + 10 * (8 + 6)),
        ("mitigation", 20 * (3 * 3 * 9 + 2) + 10 * (8 + 6)),
        ("pairwise", 6 * (2 + 5)),
    ],
)
def test_the_cpu_presets_need_no_other_file(preset, tasks):
    experiment = Experiment(PRESETS / preset)
    experiment.check()
    assert sum(map(experiment.most_tasks, experiment.steps)) == tasks


def test_too_many_calls_are_refused(tmp_path, monkeypatch):
    monkeypatch.setattr("generation.experiment.MAX_PLANNED_CALLS", 1000)
    with pytest.raises(InputError, match="plans up to 1,584 calls"):
        Experiment(study_in(tmp_path, VALID)).check()


def test_a_system_cannot_have_the_name_of_a_draw(tmp_path):
    settings = (PRESETS / "pairwise/study.toml").read_text()
    (tmp_path / "study.toml").write_text(settings.replace("careful =", "Tie ="))
    with pytest.raises(InputError, match="cannot be called 'tie'"):
        read_study(tmp_path)
