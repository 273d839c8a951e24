"""Give a shell the line that `setup` writes for a hook on Windows."""

import json
import os
import subprocess
import sys

from project_brain.integrations.setup import windows_shells


def assert_line_runs(folder, shell):
    odd = folder / "Zoë O'Neil & Co (x86)"
    odd.mkdir()
    (odd / "python").symlink_to(sys.executable)
    script = odd / "launch.py"
    script.write_text("import json, sys; print(json.dumps([__file__, *sys.argv[1:], input()]))")
    line = windows_shells.hook_line([str(odd / "python"), "-I", str(script)], ["hook", "Stop"])
    env = {**os.environ, "POWERSHELL_TELEMETRY_OPTOUT": "1", "POWERSHELL_UPDATECHECK": "Off"}

    def run():
        done = subprocess.run([*shell, line], input=b"payload\n", capture_output=True, env=env)
        assert (done.returncode, done.stderr) == (0, b"")
        return done.stdout

    assert json.loads(run()) == [str(script), "hook", "Stop", "payload"]
    script.unlink()
    assert run() == b""
