"""Which files a line of shell changes. Where it can, the shell itself is the judge."""

import subprocess

import pytest

from project_brain.shell.line import ShellLine

DIFF = "--- a/a.py\n+++ b/a.py\n@@ -1 +1 @@\n-x = 1\n+x = 3\n"


@pytest.mark.parametrize(
    "line",
    [
        "sed -i s/1/2/ a.py src/b.py",
        "sed -E -i -e 's/1/2/' -e 's/x/y/' a.py",
        "cd src && sed -i 's/1;/>/;s/1/2/' b.py",
        "(cd src; echo 2 >> b.py); echo 3 >a.py",
        "cat > 'new file.py' <<'EOF'\nif a > b: rm a.py\nit's\nEOF\necho done",
        "cat <<-END | tee -a a.py >/dev/null\n\tx > y\n\tEND",
        "LC_ALL=C perl -pi -e 's/1/2/' src/b.py 2>&1",
        "sed -Ezi s/1/2/ a.py; sed -nri 's/1/2/p' src/b.py",
        "sort -o c.py a.py",
        "cd src; (cd ..); cd - && echo 2 > a.py",
        'echo 2 > "$PWD/a.py"; cd src; echo 2 > $(pwd)/b.py',
        "cp -t src a.py; touch -r a.py c.py",
        "mv -t src a.py",
        "grep -e --fix -e x a.py",
        'f=src/b.py; sed -i s/1/2/ "$f"',
        "cp a.py src; truncate -s 0 a.py",
        "echo 2 > '$id.py'",
        "mv a.py c.py",
        "cp a.py src/c.py && rm -f src/b.py",
        f"git apply <<'EOF'\n{DIFF}EOF",
        "python3 - <<'EOF'\np = 'a.py'\ns = open(p).read()\nopen(p, 'w').write(s + s)\nEOF",
        "python3 -c \"from pathlib import Path; f = Path('src/b.py'); f.write_text('')\"",
        "bash -c 'echo 2 > a.py'",
        "if true; then \\\n touch c.py; fi # > d.py",
        "sed -n '1,5p' a.py",
        "grep -i '>' a.py; grep \"a > b\" src/b.py; echo a \\> b",
        "cat a.py 2>/dev/null >&2; python3 -c \"print(open('a.py').read(), 2 > 1)\"",
        f"git apply --check <<'EOF'\n{DIFF}EOF",
        "echo 'sed -i s/1/2/ a.py'",
    ],
)
def test_the_files_are_those_that_the_shell_changes(tmp_path, line):
    def contents():
        return {(str(path), path.read_text()) for path in folder.rglob("*") if path.is_file()}

    folder = tmp_path / "work"
    (folder / "src").mkdir(parents=True)
    for name in ("a.py", "src/b.py"):
        (folder / name).write_text("x = 1\n")
    before = contents()
    read = ShellLine(line, str(folder))
    subprocess.run(["bash", "-c", line], cwd=folder, capture_output=True, check=True)
    changed = {path for path, _ in before ^ contents()}
    assert set(read.edited_files()) == changed
    assert bool(read.acting) or not changed
    assert set(read.plain_writes()) == (set() if "python3" in line else changed)


@pytest.mark.parametrize(
    ("line", "edited"),
    [
        ("sed -i '' s/a/b/ a.py", ["/p/a.py"]),
        ("for f in *.py; do sed -i s/a/b/ $f; done", ["/p"]),
        ("grep -rl a . | xargs sed -i s/a/b/", ["/p"]),
        ("cd web && npx prettier --write .", ["/p/web"]),
        ("uv run ruff format", ["/p"]),
        ("ruff format --check", []),
        ('pytest > run.log; pytest | tee "$out"; make > $tmp; rm -rf build', []),
        ('cd "$there" && echo x > a.py', []),
        ("echo 'never closed > a.py", []),
    ],
)
def test_unnamed_files_and_scratch_output(line, edited):
    assert ShellLine(line, "/p").edited_files() == edited
