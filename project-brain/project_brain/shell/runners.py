"""Find the program behind assignments and runners such as `sudo`, `uv run` and `bash -c`."""

from __future__ import annotations

from project_brain.shell.parser import SimpleCommand, is_assignment, parse, resolved

_SHELLS = ("sh", "bash", "zsh", "dash", "ksh")
_UV = "--with -w --python -p --project --directory --extra --group --package --from --env-file"
_PACKAGES = "-p --package -w --workspace --filter -F -C --dir --prefix --cwd"
# For each runner: the words of which one must come before the command, and its options that take
# a value.
_RUNNERS = {
    "sudo": ("", "-u -g -h -p -C -D -U --user --group"),
    "doas": ("", "-u"),
    "env": ("", "-u -C --unset --chdir"),
    "time": ("", "-f -o"),
    "timeout": ("", "-s -k --signal --kill-after"),
    "gtimeout": ("", "-s -k --signal --kill-after"),
    "xargs": ("", "-I -n -P -L -d -a -s -E -J --max-args --max-procs"),
    "nice": ("", "-n"),
    "xvfb-run": ("", "-n -s"),
    "stdbuf": ("", "-i -o -e"),
    "watch": ("", "-n"),
    "exec": ("", "-a"),
    "python": ("-m", "-W -X"),
    "py": ("-m", "-W -X"),
    "uv": ("run", _UV),
    "uvx": ("", _UV),
    "poetry": ("run", "-C"),
    "conda": ("run", "-n -p --name --prefix"),
    "pipx": ("run", "--spec"),
    "npx": ("", _PACKAGES),
    "bunx": ("", _PACKAGES),
    "npm": ("exec x", _PACKAGES),
    "pnpm": ("exec dlx", _PACKAGES),
    "yarn": ("exec dlx", _PACKAGES),
    "bun": ("x", _PACKAGES),
    **dict.fromkeys(("command", "builtin", "nohup", "setsid", "cross-env", "corepack"), ("", "")),
    **dict.fromkeys(("pipenv", "pdm", "hatch", "rye"), ("run", "")),
    **dict.fromkeys(("bundle", "rbenv", "pyenv", "asdf"), ("exec", "")),
}
# Their first operand may be a script or a package's program, which a rule can name as the program.
_STARTERS = (*_SHELLS, "source", "python", "node", "ruby", "php", "pnpm", "yarn", "bun")
# These take other words first, and then the command after `--`.
_AFTER_DASHES = ("mise", "dotenv", "op", "doppler")
_DEEPEST = 5


class ShellCommand(SimpleCommand):
    """A simple command whose `words` start at its program, which is given by its base name.

    `runs` holds the words from each runner on, from the program on, and from its script on. `typed`
    has every word as it was typed, after those of any `bash -c` around it.
    """

    def __init__(self, simple: SimpleCommand, around: list[str]) -> None:
        self.__dict__.update(simple.__dict__)
        self.typed = around + simple.words
        self.runs: list[list[str]] = []
        self.is_wrapper = False  # It does nothing but run the commands that follow it in the list.
        words = simple.words
        while words:
            if not is_assignment(words[0]):
                self.runs.append([program_name(words[0]), *words[1:]])
            words = words[1:] if is_assignment(words[0]) else _run_by(self.runs[-1])
        self.words = self.runs[-1] if self.runs else []
        self.program = self.words[0] if self.words else ""
        self.runs += _started_by(self.words) if self.words and not _script(self) else []
        self.git_verb = self._read_git_options() if self.program == "git" else ""

    def _read_git_options(self) -> str:
        """Drop the options before git's verb from `words`, following `-C`. Gives the verb."""
        rest = self.words[1:]
        while rest and rest[0].startswith("-"):
            if rest[0] == "-C" and rest[1:]:
                self.folder = resolved(rest[1], self.folder)
            rest = rest[2:] if rest[0] in ("-C", "-c", "--git-dir", "--work-tree") else rest[1:]
        self.words = self.words[:1] + rest
        return rest[0] if rest else ""


def program_name(word: str) -> str:
    """`./bin/npm`, `npm.cmd` and `npm@10` are all `npm`."""
    name = word.rpartition("/")[2].removesuffix(".exe").removesuffix(".cmd")
    return name[:1] + name[1:].partition("@")[0]


def commands(line: str, cwd: str, around: tuple[ShellCommand, ...] = ()) -> list[ShellCommand]:
    """Every command that the line would run. One that wraps others comes just before them."""
    found = []
    for simple in parse(line, cwd):
        command = ShellCommand(simple, around[-1].typed if around else [])
        found += [command, *_inside(command, around)]
    return found


def pipes_elsewhere(command: ShellCommand) -> bool:
    """Whether it gives a pipeline to another shell, such as a container's. A jq filter is none."""
    has_pipe = any(" | " in word for word in command.words)
    return has_pipe and any(program_name(word) in (*_SHELLS, "ssh") for word in command.words)


def _inside(command: ShellCommand, around: tuple[ShellCommand, ...]) -> list[ShellCommand]:
    if command.program == "find":
        return _run_by_find(command)
    script = _script(command)
    if not script or len(around) >= _DEEPEST:
        return []
    inner = commands(script, command.folder, (*around, command))
    for each in inner:
        each.outputs = each.outputs if each.is_piped else each.outputs + command.outputs
        each.is_piped = each.is_piped or (each is inner[-1] and command.is_piped)
    command.is_wrapper, command.is_piped, command.outputs = True, False, []
    return inner


def _run_by(words: list[str]) -> list[str]:
    """The words of the command that a runner starts. Empty for any other program."""
    name, rest = words[0].rstrip("0123456789."), words[1:]
    if name in _AFTER_DASHES and "--" in rest and rest[0] != "run" * (name == "mise"):
        return rest[rest.index("--") + 1 :]
    if name not in _RUNNERS or (name == "command" and rest[:1] in (["-v"], ["-V"])):
        return []
    verbs, valued = (listed.split() for listed in _RUNNERS[name])
    at = 0
    while at < len(rest) and (rest[at].startswith("-") or rest[at] in verbs):
        verbs = [] if rest[at] in verbs else verbs
        at += 2 if rest[at] in valued else 1
    return [] if verbs else rest[at + name.endswith("timeout") :]


def _started_by(words: list[str]) -> list[list[str]]:
    """The words from the script on, as in `python manage.py migrate` or `pnpm vitest run`."""
    rest = words[1:] if words[0].rstrip("0123456789.") in _STARTERS else []
    # After these options comes code, or a script that is only checked.
    while rest and rest[0] not in ("-c", "-e", "-p", "-n", "-l", "--eval", "--check"):
        if not rest[0].startswith("-"):
            return [[program_name(rest[0]), *rest[1:]]]
        rest = rest[2:] if rest[0] in _PACKAGES.split() else rest[1:]
    return []


def _script(command: ShellCommand) -> str:
    """The line of shell that it is given to run, as an argument or as its input."""
    arguments = command.words[1:]
    if command.program == "eval":
        return " ".join(arguments)
    if command.program not in _SHELLS:
        return ""
    settings = [b for a, b in zip(arguments, arguments[1:]) if a[:1] in "-+" and a[-1:] in "oO"]
    operands = [word for word in arguments if word[:1] not in "-+" and word not in settings]
    if any(word[:1] == "-" and word[1:].isalpha() and "c" in word for word in arguments):
        return "".join(operands[:1])
    return "" if operands else command.input


def _run_by_find(command: ShellCommand) -> list[ShellCommand]:
    found: list[SimpleCommand] = []
    is_inside = False
    for word in command.words:
        if word in ("-exec", "-execdir", "-ok", ";", "+"):
            is_inside = word[0] == "-"
            found += [SimpleCommand()] if is_inside else []
        elif is_inside:
            found[-1].words.append(word)
            found[-1].folder = command.folder
    return [ShellCommand(simple, command.typed) for simple in found]
