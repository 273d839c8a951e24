"""What an operation is: its declaration, a call to it, and its reply."""

from __future__ import annotations

import os
from functools import cached_property

from project_brain.base.errors import BrainError, WrongCall, not_one_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Mapping, Sequence
    from typing import Any

    from project_brain.index.catalog import Catalog
    from project_brain.index.entry import Entry
    from project_brain.notes.brain import Brain
    from project_brain.writing.note_writer import Writer

    Run = Callable[["Call"], "Reply"]

GROUPS = ("Daily", "Notes", "Team", "Health", "Set-up", "Integrations", "For hosts")


class Arg:
    """`kind` is text, int, flag, list or pairs (KEY=VALUE). `tool=False` keeps it out of MCP."""

    def __init__(
        self,
        name: str,
        help: str,
        kind: str = "text",
        *,
        metavar: str = "",
        positional: bool = False,
        required: bool = False,
        waived_by: str = "",
        choices: Sequence[str] = (),
        default: object = None,
        tool: bool = True,
    ) -> None:
        self.name = name
        self.help = help
        self.kind = kind
        self.metavar = metavar or name.upper()
        self.positional = positional
        self.required = required
        self.waived_by = waived_by  # The options with which a required argument may be left out.
        self.choices = choices
        self.default = default
        self.tool = tool
        self.flag = "--" + name.replace("_", "-")
        self.label = self.metavar if positional else self.flag

    def value_in(self, given: dict[str, Any]) -> Any:
        waivers = (str(given.get(name)).lower() for name in self.waived_by.split())
        is_waived = any(value not in ("none", "false") for value in waivers)
        return None if is_waived and not given.get(self.name) else self.value(given.get(self.name))

    def value(self, given: object) -> Any:
        """The checked value for what a door received: text from a shell, or any JSON."""
        if self.kind == "list":
            given = self.items(given) or None
        if given is None:
            if self.required:
                raise WrongCall("missing-argument", f"{self.label} is required: {self.help}.")
            empty: dict[str, object] = {"flag": False, "list": [], "pairs": {}}
            return empty.get(self.kind, self.default)
        if self.kind == "list":
            return [self._text(item) for item in _as_sequence(given)]
        if self.kind == "pairs":
            given = _decoded(given, '["', '{"')
            pairs = (item for item in _as_sequence(given) if item != "")
            return given if isinstance(given, dict) else dict(map(self._pair, pairs))
        if self.kind == "flag":
            if str(given).lower() not in ("true", "false", "1", "0"):
                raise not_one_of(f"value of {self.name}", str(given), ("true", "false"))
            return str(given).lower() in ("true", "1")
        is_whole = self.kind == "int" and isinstance(given, float) and given.is_integer()
        text = self._text(given).removesuffix(".0" if is_whole else "")
        if self.kind == "int":
            if not text.isdecimal() or len(text) > 12:
                raise WrongCall("bad-argument", f"{self.label} takes a whole number, not {text!r}.")
            return int(text)
        return text

    def items(self, given: object) -> list[object]:
        return [] if given is None else _as_sequence(_decoded(given, '["'))

    def _text(self, given: object) -> str:
        if isinstance(given, (bool, list, dict)) or given is None:
            raise WrongCall("bad-argument", f"{self.label} takes text, not {type(given).__name__}.")
        text = str(given)
        if self.choices and text.lower() not in self.choices:
            raise not_one_of(self.name, text, self.choices)
        return text.lower() if self.choices else text

    def _pair(self, given: object) -> tuple[str, str]:
        key, equals, value = self._text(given).partition("=")
        if not equals:
            raise WrongCall("bad-argument", f"{self.label} takes KEY=VALUE, not {key!r}.")
        return key.strip(), value


def _decoded(given: object, *openings: str) -> object:
    """Models often send a list or an object as JSON in a string."""
    if isinstance(given, str) and "".join(given[:40].split()).startswith(openings):
        from project_brain.base import jsonio

        try:
            return jsonio.loads(given)
        except ValueError:
            return given
    return given


def _as_sequence(given: object) -> list[object]:
    return given if isinstance(given, list) else [given]


class Reply:
    """`data` is the `--json` object, and `text` what a person or an agent reads instead.

    `prose` is the text's paragraphs less its tables, for a terminal that draws those from `data`.
    """

    def __init__(
        self,
        data: Mapping[str, Any],
        text: str,
        exit_code: int = 0,
        prose: Sequence[list[str]] = (),
    ) -> None:
        self.prose = prose
        self.data = dict(data)
        self.text = text
        self.exit_code = exit_code
        self.warnings: list[str] = data.get("warnings", [])

    def warn(self, warnings: list[str]) -> None:
        if warnings:
            self.data["warnings"] = self.warnings = [*self.warnings, *warnings]


class Call:
    """The arguments by name, and the brain for `cwd`, opened on first use."""

    def __init__(
        self, arguments: dict[str, Any], cwd: str, agent: str = "", wants_data: bool = False
    ) -> None:
        self.arguments = arguments
        self.wants_data = wants_data  # If not, the reply's data may hold only what its text shows.
        self.cwd = cwd
        self.agent = agent
        self.warnings: list[str] = []

    def __getitem__(self, name: str) -> Any:
        return self.arguments[name]

    def path(self, typed: str) -> str:
        return os.path.abspath(os.path.join(self.cwd, os.path.expanduser(typed)))

    @cached_property
    def brain(self) -> Brain:
        if self.arguments.get("in") == "personal":
            from project_brain.notes.vault import Vault

            return Vault()
        from project_brain.notes import brain

        return brain.require(self.path(self.arguments.get("root") or "."))

    @cached_property
    def catalog(self) -> Catalog:
        from project_brain.index.catalog import Catalog

        return Catalog(self.brain)

    def writer(self) -> Writer:
        from project_brain.writing.note_writer import Writer

        if self.brain.is_personal:
            from project_brain.vault.vault_writer import VaultWriter

            return VaultWriter(self.catalog, self.agent)
        return Writer(self.catalog, self.agent)

    def note(self, name: str) -> Entry:
        from project_brain.index import lookup

        return lookup.require(self.catalog, name, self.cwd)

    def notes(self, names: list[str]) -> list[Entry]:
        return list({entry.path: entry for entry in map(self.note, names)}.values())

    def current(self, names: list[str]) -> list[Entry]:
        """For a write: the name of a record that was amended means its new version."""
        from project_brain.index import lookup

        found = (lookup.current(self.catalog, name, self.cwd) for name in names)
        return list({entry.path: entry for entry in found}.values())

    def unchecked(self) -> list[str]:
        """A warning on what the call went without because git failed, if it did."""
        if "brain" not in vars(self):
            return []
        from project_brain.git.repo import unchecked_warnings

        return unchecked_warnings(self.brain.repo)

    def but(self, arguments: Mapping[str, object], cwd: str = "") -> Call:
        """A new call with some other arguments or another folder, which may mean another brain."""
        return Call({**self.arguments, **arguments}, cwd or self.cwd, self.agent, self.wants_data)

    def answer(self, run: Run) -> Reply:
        """Run it, add its warnings to the reply, and close what it opened."""
        try:
            reply = run(self)
            reply.warn(self.warnings)
            reply.warn([said for said in self.unchecked() if said not in reply.text])
            return reply
        finally:
            if "catalog" in vars(self):
                self.catalog.close()


class Operation:
    """`example` is a command line after `project-brain`; `keys` are its reply's stable JSON keys.

    `run` is None for a command that the command line supplies itself (`cli/door_commands.py`).
    """

    def __init__(
        self,
        name: str,
        summary: str,
        run: Run | None,
        *,
        group: str,
        example: str,
        args: Sequence[Arg] = (),
        keys: Sequence[str] = (),
        details: str = "",
    ) -> None:
        self.name = name
        self.summary = summary
        self.run = run
        self.group = group
        self.example = example
        self.args = args
        self.keys = keys
        self.details = details

    def call(
        self, given: dict[str, Any], cwd: str, agent: str = "", wants_data: bool = False
    ) -> Reply:
        assert self.run is not None
        call = Call({arg.name: arg.value_in(given) for arg in self.args}, cwd, agent, wants_data)
        try:
            return call.answer(self.run)
        except OSError as error:
            where = f" ({error.filename})" if error.filename else ""
            raise BrainError(
                "file-system",
                f"{error.strerror or error}{where}. Check permissions and free space, then retry.",
            ) from error
