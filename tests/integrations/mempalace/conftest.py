import shlex
import sys

import pytest

from support import stand_in_bridge


@pytest.fixture
def palace(tmp_path, monkeypatch):
    """A stand-in, named as the user's own bridge."""
    stand_in = stand_in_bridge.StandIn(tmp_path / "my palace.json")
    command = [sys.executable, "-I", "-S", stand_in_bridge.__file__, str(stand_in.file)]
    monkeypatch.setenv("PROJECT_BRAIN_MEMPALACE_BRIDGE", shlex.join(command))
    return stand_in
