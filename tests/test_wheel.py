import subprocess
import sys
import zipfile

from hatchling.builders.wheel import WheelBuilder

from hpner import locations


def test_a_wheel_holds_the_app_and_the_models_where_hpner_looks(tmp_path):
    [wheel] = WheelBuilder(str(locations.APP.parent)).build(
        directory=str(tmp_path), versions=["standard"]
    )
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(tmp_path / "site")
    program = (
        "from hpner import locations as at; from hpner.store import catalog;"
        "assert 'site' in at.APP.parts[-4] and not catalog.missing_shipped();"
        "beside = [at.APP.parent / name for name in ('pages/train.py', '.streamlit/config.toml')];"
        "assert all(p.exists() for p in [at.APP, at.SAMPLE_CORPUS, at.SHIPPED_RESULTS, *beside])"
    )
    assert subprocess.run([sys.executable, "-c", program], cwd=tmp_path / "site").returncode == 0
