"""Parse a command line against an operation's declaration. argparse costs too much to import."""

from __future__ import annotations

from project_brain.base.errors import WrongCall, did_you_mean

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from project_brain.commands._declaration import Arg, Operation

_SEVERAL = ("list", "pairs")


class CommandLine:
    """Filled in as it is read, so that an error can still honour `--json`."""

    def __init__(self, words: list[str]) -> None:
        self._words = iter(words)
        self.json = "--json" in (words[: words.index("--")] if "--" in words else words)
        self.help = self.version = False
        self.folder = "."
        self.name = ""
        self.given: dict[str, Any] = {}

    def command(self) -> str:
        """Read up to the command's name."""
        for word in self._words:
            if word == "--version":
                self.version = True
            elif word == "help":
                self.help = True
            elif not self._global_option(word):
                self.name = word
                break
        return self.name

    def _global_option(self, word: str) -> bool:
        if word == "-C":
            self.folder = self._value_of(word)
        elif word in ("-h", "--help"):
            self.help = True
        return word in ("-C", "-h", "--help", "--json")

    def _value_of(self, flag: str) -> str:
        value = next(self._words, None)
        if value is None:
            raise WrongCall("missing-argument", f"{flag} needs a value after it.")
        return value

    def arguments(self, operation: Operation) -> dict[str, object]:
        """Read the rest."""
        options = {arg.flag: arg for arg in operation.args if not arg.positional}
        # Each option with its values, and each other word as a value of no option.
        parts: list[tuple[Arg | None, list[str]]] = []
        open_list: list[str] | None = None
        for word in self._words:
            flag, equals, value = word.partition("=")
            if word == "--":
                parts += [(None, [rest]) for rest in self._words]
            elif flag in options:
                arg = options[flag]
                if not equals:
                    value = "true" if arg.kind == "flag" else self._value_of(flag)
                parts.append((arg, [value]))
                open_list = parts[-1][1] if arg.kind in _SEVERAL and not equals else None
            elif self._global_option(word):
                open_list = None
            elif flag.startswith("--") and flag[2:].replace("-", "").isalpha():
                raise WrongCall(
                    "unknown-option",
                    f"`{operation.name}` has no option {flag}.{did_you_mean(flag, options)} "
                    f"See `project-brain {operation.name} --help`, or put -- before it if it is text.",
                )
            elif open_list is None:
                parts.append((None, [word]))
            else:
                open_list.append(word)
        positionals = [arg for arg in operation.args if arg.positional]
        loose = _take_positional_words(positionals, parts)
        for option, values in parts:
            if option and not self.help:
                self._give(option, values)
        for arg in positionals:
            if loose:
                many = arg.kind == "list"
                self.given[arg.name], loose = (loose, []) if many else (loose[0], loose[1:])
        if loose and not self.help:
            raise WrongCall(
                "bad-argument",
                f"`{operation.name}` did not expect {loose[0]!r}. Quote text that has spaces.",
            )
        return self.given

    def _give(self, arg: Arg, values: list[str]) -> None:
        if arg.kind in _SEVERAL:
            if values[1:]:
                _refuse_unquoted_text(arg, values)
            self.given[arg.name] = [*self.given.get(arg.name, ()), *values]
        elif arg.name in self.given and arg.kind != "flag":
            raise WrongCall("bad-argument", f"{arg.flag} is given twice. Give it once.")
        else:
            self.given[arg.name] = values[0]


def _take_positional_words(
    positionals: list[Arg], parts: list[tuple[Arg | None, list[str]]]
) -> list[str]:
    """The words that belong to no option. Options may come first, so a list gives up its last."""
    free = sum(arg is None for arg, _ in parts)
    lacking = sum(arg.required for arg in positionals) - free
    takes_all = free < len(positionals) and positionals[-1].kind == "list"
    loose: list[str] = []
    for arg, values in reversed(parts):
        if arg is None:
            loose[:0] = values
        while values[1:] and (lacking > 0 or takes_all):
            loose.insert(0, values.pop())
            lacking -= 1
    return loose


def _refuse_unquoted_text(arg: Arg, values: list[str]) -> None:
    """As two rules, `--forbid-command npm install` would stop far more than was meant."""
    # Several pieces of code, or several options, may well be meant.
    starts_as_word = values[0].replace("-", "").isalpha() and values[0][0] != "-"
    is_text = arg.metavar in ("TEXT", "TITLE", "WORDS") and starts_as_word
    is_command = arg.name in ("forbid_command", "before")
    if (is_text or is_command) and all(len(value.split()) == 1 for value in values):
        raise WrongCall(
            "bad-argument",
            f"Quote text that has spaces: {arg.flag} {' '.join(values)!r}. If each word is a value "
            f"of its own, put {arg.flag} before each.",
        )
