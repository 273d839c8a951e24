"""Parse a command line against an operation's declaration. argparse costs too much to import."""

from __future__ import annotations

from project_brain.base.errors import WrongCall, did_you_mean

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from project_brain.commands._declaration import Operation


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

    def arguments(self, operation: Operation) -> dict[str, Any]:
        """Read the rest."""
        options = {arg.flag: arg for arg in operation.args if not arg.positional}
        given = self.given
        loose: list[str] = []
        for word in self._words:
            flag, equals, value = word.partition("=")
            if word == "--":
                loose += self._words
            elif flag in options:
                arg = options[flag]
                if not equals:
                    value = "true" if arg.kind == "flag" else self._value_of(flag)
                many = arg.kind in ("list", "pairs")
                if arg.name in given and not many and arg.kind != "flag":
                    raise WrongCall("bad-argument", f"{flag} is given twice. Give it once.")
                given[arg.name] = [*given.get(arg.name, ()), value] if many else value
            elif self._global_option(word):
                continue
            elif flag.startswith("--") and flag[2:].replace("-", "").isalpha():
                raise WrongCall(
                    "unknown-option",
                    f"`{operation.name}` has no option {flag}.{did_you_mean(flag, options)} "
                    f"See `project-brain {operation.name} --help`, or put -- before it if it is text.",
                )
            else:
                loose.append(word)
        for arg in operation.args:
            if arg.positional and loose:
                many = arg.kind == "list"
                given[arg.name], loose = (loose, []) if many else (loose[0], loose[1:])
        if loose and not self.help:
            raise WrongCall(
                "bad-argument",
                f"`{operation.name}` did not expect {loose[0]!r}. Quote text that has spaces.",
            )
        return given
