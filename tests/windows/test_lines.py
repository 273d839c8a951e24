"""What can be checked of the Windows start-up without Wine."""

import pytest

from project_brain.base.errors import Refused
from project_brain.integrations.setup import windows_shells
from support.windows_lines import assert_line_runs


def test_bash_reads_a_hooks_line(tmp_path):
    assert_line_runs(tmp_path, ["bash", "-c"])


def test_a_path_that_a_shell_would_expand_is_refused():
    with pytest.raises(Refused, match="XDG_DATA_HOME"):
        windows_shells.command_line(["C:\\Python\\python.exe", "C:\\Users\\$me\\launch.py"])
