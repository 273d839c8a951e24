"""The lines that we take a command to have shown are those that it really prints."""

import re
import subprocess

import pytest

from project_brain.shell.line import ShellLine

LINES = [f"this is line <{number}>" for number in range(1, 61)]


@pytest.fixture
def root(tmp_path):
    (tmp_path / "src").mkdir()
    for name in ("src/a b.py", "src/a.py"):
        (tmp_path / name).write_text("\n".join(LINES) + "\n")
    for number in range(9):
        (tmp_path / f"many{number}.txt").write_text("a needle in each file\n")
    return tmp_path.resolve()


def shown(root, command, cwd=".", output=None):
    done = subprocess.run(command, shell=True, cwd=root, capture_output=True, encoding="utf-8")
    reads = ShellLine(command, str(root / cwd)).reads(
        done.stdout if output is None else output, bool(done.returncode)
    )
    return sorted({n for read in reads for n in read.lines(LINES)}), done.stdout


@pytest.mark.parametrize(
    "command",
    [
        "cat src/a.py",
        "cat -n 'src/a b.py' 2>/dev/null",
        "sed -n '10,20p' src/a.py",
        "sed -n -e 3p -e '50,$p' src/a.py",
        "sed -n '5,8p;20,22p;22q' src/a.py",
        "head src/a.py",
        "head -5 src/a.py; tail -n3 src/a.py",
        "tail -n +55 src/a.py",
        "head -n 30 src/a.py | tail -n 4",
        "nl -ba src/a.py | sed -n '12,14p'",
        "cd src && sed -n 7,9p a.py",
        "(cd src; head -2 a.py) && sed -n 60p src/a.py",
        "sed -n 4,6p < src/a.py",
        "head -3 src/*.py",
        "sh -c 'cd src && head -2 a.py'",
    ],
)
def test_arguments_alone_say_which_lines(root, command):
    lines, printed = shown(root, command, output="")
    assert lines == sorted(set(map(int, re.findall(r"<(\d+)>", printed)))) != []


@pytest.mark.parametrize(
    "command",
    [
        "grep -n '<12>' src/a.py",
        "grep -n -A2 '<12>' src/a.py",
        "grep -rn -C1 '<30>' src",
        "cd src && grep -rn '<3.>' . | head -4",
        "grep '<44>' src/a.py",
        "cat src/a.py | grep -n '<5.>' | tail -2",
        "awk 'NR>=20 && NR<=23' src/a.py",
        "sed -n '/<8>/,/<11>/p' src/a.py",
        "cat src/a.py 'src/a b.py' | head -5",
        "sed -n 2,3p src/a.py; false",
    ],
)
def test_otherwise_the_output_does(root, command):
    lines, printed = shown(root, command)
    assert lines == sorted(set(map(int, re.findall(r"<(\d+)>", printed)))) != []


@pytest.mark.parametrize(
    "command",
    [
        "grep -rl line src",
        "grep -c line src/a.py",
        "grep -rn needle .",
        "cat many*.txt",
        "cat src/a.py | wc -l",
        "cat src/a.py > copy.py",
        "cat > note.txt <<'E'\ncat src/a.py\nE",
        "sed -i.bak 's/x/y/' src/a.py",
        "echo cat src/a.py; ls src",
        "false && cat src/a.py",
        "cat 'src/a.py",
    ],
)
def test_what_shows_no_code_is_no_read(root, command):
    assert shown(root, command)[0] == []


def test_the_host_may_report_the_folder_after_the_cd(root):
    assert shown(root, "cd src && head -2 a.py", cwd="src")[0] == [1, 2]
