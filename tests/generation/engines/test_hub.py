import json
import re
import shutil
import subprocess
import sys

import pytest

from generation.design.models import ModelSettings
from generation.engines.opening import check_model, resolve_revision
from generation.errors import InputError
from tests.generation.engines.servers import SMALL_MODEL
from tests.generation.engines.tiny_models import save_model


def pinned(model):
    settings = ModelSettings(engine="torch", model=str(model))
    return settings.model_copy(update={"revision": resolve_revision(settings)})


def test_a_hub_model_resolves_to_a_commit_that_loads():
    settings = pinned(SMALL_MODEL)
    assert re.fullmatch("[0-9a-f]{40}", settings.revision)
    assert resolve_revision(settings) == settings.revision
    check_model(settings)


def test_a_folder_is_known_by_its_contents(tmp_path):
    model = save_model(tmp_path / "a")
    before = pinned(tmp_path / "a")
    check_model(before)
    assert pinned(shutil.copytree(tmp_path / "a", tmp_path / "b")).identity() == before.identity()
    model.lm_head.weight.data[7, 7] += 1
    model.save_pretrained(tmp_path / "a")
    assert pinned(tmp_path / "a").identity() != before.identity()


def test_an_unknown_model_is_an_input_error(tmp_path, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    for model in ("nobody/no-such-model", "not a/model/name", tmp_path):
        with pytest.raises(InputError, match=re.escape(str(model))):
            pinned(model)


def test_code_in_a_model_folder_never_runs(tmp_path):
    (tmp_path / "config.json").write_text(
        json.dumps({"model_type": "own", "auto_map": {"AutoConfig": "own.C"}})
    )
    (tmp_path / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    with pytest.raises(InputError, match="custom code"):
        check_model(pinned(tmp_path))
    assert not (tmp_path / "ran").exists()


def test_the_package_and_the_api_engine_import_without_torch():
    code = "import sys, generation.engines.openai; sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
