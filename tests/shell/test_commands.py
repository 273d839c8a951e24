"""Which commands a line runs, judged by tree-sitter and by bash, and which rules match them."""

import random
import subprocess

import pytest

from project_brain.shell import parser, word_patterns
from project_brain.shell.line import ShellLine
from support import shell_oracle, syntax_oracle, tools

# Each runs exactly the programs named `run1`, `run2`..., and never `data`.
LINES = [
    "run1 a && run2 'data; data' | run3 \"data && data\" # data",
    'run1 "$(run2 "a b" `run3`)" <(run4) \'$(data)\' "\\$(data)"',
    "run1 <<'E'\ndata it's $(data)\nE\nrun2",
    "run1 <<E\ndata it's $(run2)\nE\nrun3",
    "run1 -m \"$(run2 <<'E'\ndata (it's \"\nE\n)\" && run3",
    "for data in data $(run1) data; do run2 $data; done",
    "for ((data = 0; data < 1; data++)); do run1; done",
    "if run1; then run2; fi; while ! run3; do :; done",
    "case data in\n  x | data) run1 ;;\n  (*) : ;;\nesac; run2",
    'x=$(case a in a) run1;; esac); run2 "${x:-$(run3)}"',
    "[[ data && ( data < data || $(run1) ) ]] ; run2",
    "((data = 1 << 2)); run1 $((data * (1 + 2))); run2",
    "f() { run1; }; function g { run2; }; f; g",
    "a=(data data) ; B=1 run1 $'data \\' ; data' 2>&1 >/dev/null",
    "( (run1) ; { run2; } ) ; run3 a\\\n data a#b \\; data",
    "run1 <<< 'data'; 2>/dev/null run2\r\n",
]


def programs(commands):
    return {word for words in commands for word in words[:2] if word[:-1] == "run"} | {
        words[0] for words in commands if words[:1] == ["data"]
    }


@pytest.mark.parametrize("line", LINES)
def test_the_commands_are_those_that_bash_runs_and_the_grammar_finds(line, tmp_path):
    stub = "command_not_found_handle() { echo \"${1%$'\\r'}\" >>ran; }\n"
    subprocess.run(["bash", "-c", stub + line + "\nwait"], cwd=tmp_path, capture_output=True)
    ours = programs([command.words for command in parser.parse(line, "/")])
    assert ours == set((tmp_path / "ran").read_text().split())
    if not syntax_oracle.is_installed():
        tools.unavailable("needs tree-sitter")
    theirs = shell_oracle.commands(line)
    assert theirs is None or ours == programs(theirs)


def is_matched(rule, line):
    words = word_patterns.split(rule)
    return any(word_patterns.matches(each, words) for each in ShellLine(line, "/").commands)


@pytest.mark.parametrize(
    ("rule", "line"),
    [
        ("git push --force", "cd a && git -C b push origin --force"),
        ("git push --force*", "git push --force-with-lease"),
        ("npm install", "CI=1 sudo -u me env A=b timeout -k 1 5 /usr/bin/npm 'install' x"),
        ("npm install", "ls | xargs -n 1 -I {} npm install {}"),
        ("npm install", "bash -euo pipefail -c 'cd web; time npm install'"),
        ("npm install", "bash <<'E'\nnpm install\nE"),
        ("npm install", 'eval "npm install"'),
        ("npm install", "find . -name x -execdir npm install \\; -print"),
        ("npm install", "if true; then npm.cmd install; fi"),
        ("pip install", "python3.12 -u -m pip install x"),
        ("pytest", "uv run --with x --frozen pytest -q"),
        ("prisma db push", "npx -y prisma@latest db push"),
        ("jest", "pnpm --filter web exec jest"),
        ("go test", "mise exec go@1 -- go test"),
        ("npx", "npx jest"),
        ("uv run pytest", "uv run pytest"),
        ("./gradlew clean", "../gradlew clean build"),
        ("RAILS_ENV=prod* rails", "RAILS_ENV=production bundle exec rails c"),
        ('git commit -m "wip *"', "git commit -m 'wip on it'"),
        ("git commit fix:*", "git commit -m \"$(cat <<'E'\nfix: it's done\nE\n)\""),
        ("* --no-verify", "git push --no-verify"),
        ("npm install", "bash -o errexit -O extglob -c 'corepack npm install'"),
        ("pip install", "conda run -n tools pip install x"),
        ("prisma migrate reset", "pnpm --filter db -s prisma migrate reset"),
        ("manage.py flush", "uv run python3 -u ./manage.py flush"),
        ("scripts/deploy.sh", "bash -x scripts/deploy.sh prod"),
        ("rails db:migrate", "rbenv exec ruby bin/rails db:migrate"),
    ],
)
def test_a_rule_matches(rule, line):
    assert is_matched(rule, line)


@pytest.mark.parametrize(
    ("rule", "line"),
    [
        ("git push --force", "git push --force-with-lease"),
        ("git push --force", 'echo "git push --force"; git --force push'),
        ("git push --force", "git push; ls --force # git push --force"),
        ("npm install", "pnpm install"),
        ("npm install", "cat <<E\nnpm install\nE"),
        ("npm install", "git commit -m 'npm install' && bash run.sh npm install"),
        ("npm", "command -v npm; which npm; python3 -c npm"),
        ("RAILS_ENV=production rails", "rails c"),
        ("rm a*a", "rm a"),
        ("deploy.sh", "bash -n deploy.sh; bash -lc 'cat ./deploy.sh'; python3 lint.py deploy.sh"),
        ("vitest", "pnpm add vitest; yarn why vitest"),
    ],
)
def test_a_rule_does_not_match(rule, line):
    assert not is_matched(rule, line)


@pytest.mark.parametrize(("rule", "unless"), [("brew", "./bin/brew"), ("pytest", "uv run")])
def test_unless_sees_the_program_as_typed_and_its_runners(rule, unless):
    for line, applies in ((f"{rule} x", True), (f"{unless} {rule} x", False)):
        (command,) = ShellLine(line, "/").commands
        assert word_patterns.applies(command, [rule], [unless.split()]) == applies


def test_no_text_fails_or_nests_without_end():
    marks = [
        *"$(){}`'\"\\<>|&; \n#",
        "case ",
        " in ",
        "for ",
        "[[",
        "<<E",
        "\nE\n",
        "sh -c ",
        "sed ",
    ]
    chance = random.Random(1)
    lines = ["".join(chance.choices(marks, k=chance.randrange(30))) for _ in range(3000)]
    for text in [*lines, *(mark * 3000 for mark in ("$(", "((", "$((", '"$(', "${", "eval "))]:
        line = ShellLine(text, "/nowhere")
        assert all(path.startswith("/") for path in line.plain_writes() + line.edited_files())
