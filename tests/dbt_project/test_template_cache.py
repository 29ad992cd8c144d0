from jinja2 import DictLoader, Environment

from dbt_project import template_cache


def test_a_template_is_compiled_again_only_when_it_or_the_code_changes(tmp_path, monkeypatch):
    monkeypatch.setattr(template_cache, "user_cache_path", lambda name: tmp_path / name)
    monkeypatch.setattr(template_cache, "__file__", str(tmp_path / "template_cache.py"))

    def rendered(source, factor):
        cache = template_cache.TemplateCache()
        templates = Environment(loader=DictLoader({"sum": source}), bytecode_cache=cache)
        templates.filters["scaled"] = lambda value: factor * value
        return templates.get_template("sum").render()

    assert rendered("{{ 1 | scaled }}", 10) == "10"
    assert rendered("{{ 1 | scaled }}", 20) == "10"
    (tmp_path / "formats.py").write_text("FACTOR = 20")
    assert rendered("{{ 1 | scaled }}", 20) == "20"
    assert rendered("{{ 2 | scaled }}", 20) == "40"
