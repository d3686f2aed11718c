from importlinter.cli import lint_imports

from hpner import locations


def test_imports_run_downward():
    config = locations.APP.with_name("pyproject.toml")
    assert lint_imports(config_filename=str(config), no_cache=True) == 0
