import pkgutil
import subprocess
import sys

from hpner.cli import commands, main


def test_every_file_of_a_command_is_listed():
    files = [module.name for module in pkgutil.iter_modules(commands.__path__)]
    assert sorted(files) == sorted(main.COMMANDS)


def test_importing_hpner_loads_no_library_and_still_lists_its_functions():
    program = "import sys, hpner; print('numpy' in sys.modules, {*hpner.__all__} - {*dir(hpner)})"
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "False set()\n"
