"""The header keys that mean something to us. Adding one means adding a row."""

from __future__ import annotations

from project_brain.markdown.fields import plain_key


class HeaderKey:
    """One key, however it is capitalised.

    `shape` is text, words (`a, b` or `#a`), items (a list) or notes (their ids or paths).
    `reserved` is what to do instead of `--set`. An amendment keeps the `inherited` keys. The
    catalog finds the notes that have an `indexed` key without reading any header.
    """

    def __init__(
        self,
        name: str,
        shape: str = "text",
        *,
        reserved: str = "",
        inherited: bool = True,
        indexed: bool = False,
    ) -> None:
        self.name = name
        self.shape = shape
        self.reserved = reserved
        self.inherited = inherited
        self.indexed = indexed


class RuleKey(HeaderKey):
    """A list of texts that makes a note enforceable, with its option on `add` and `edit`."""

    def __init__(self, name: str, metavar: str, help: str) -> None:
        self.flag = "--" + name.replace("_", "-")
        super().__init__(name, "items", reserved=f"use {self.flag}", indexed=True)
        self.metavar = metavar
        self.help = help


RULE_KEYS = (
    RuleKey("forbid", "TEXT", "code that must not newly appear in cite"),
    RuleKey("forbid_command", "WORDS", "stop each shell command with these words: 'npm install'"),
    RuleKey("unless", "WORDS", "spare such a command if it also has these"),
    RuleKey("before", "WORDS", "stop the first command with these words, to show the note"),
    RuleKey("protect", "GLOB", "paths that an agent must not edit or create"),
    RuleKey("requires", "PATH", "one of these must change when the code in cite or about does"),
)
_OTHER_KEYS = (
    HeaderKey("id", reserved="ids are given out", inherited=False),
    HeaderKey("type", inherited=False),
    HeaderKey("title", inherited=False),
    *map(HeaderKey, ("status", "created", "branch", "commit", "author", "agent", "purpose")),
    *map(HeaderKey, ("priority", "severity")),
    HeaderKey("tags", "words"),
    HeaderKey("areas", "words"),
    HeaderKey("aliases", "items", indexed=True),
    HeaderKey("sources", "items", indexed=True),
    HeaderKey("project", indexed=True),
    HeaderKey("cites", "items", reserved="use --cite"),
    HeaderKey("about_code", "items", reserved="use --about"),
    HeaderKey("spared", "items", reserved="it is worked out by --forbid"),
    HeaderKey("after", "items", reserved="it is worked out"),
    HeaderKey("amends", "items", reserved="use `edit --amend`"),
    HeaderKey("amended", inherited=False),
    HeaderKey("amended_by", inherited=False),
    HeaderKey("kept_versions", "items", inherited=False),
    HeaderKey("forgot", reserved="use `forget`", indexed=True),
    HeaderKey("moved_from", "items", reserved="use `move`", inherited=False),
    HeaderKey("supersedes", "notes", reserved="use `add --supersedes`"),
    HeaderKey("plan", "notes"),
    HeaderKey("violates", "notes"),
    HeaderKey("target", "notes"),
    # What a record did to other notes is done, and its amendment must not do it again.
    HeaderKey("updates", "notes", reserved="use `update`", inherited=False),
    HeaderKey("to", inherited=False),
    HeaderKey("closes", "notes", reserved="use `handoff --closes`", inherited=False),
    HeaderKey("pins", "items", reserved="use `confirm`", inherited=False),
    HeaderKey("next", "items"),
    HeaderKey("blocked", "items"),
    *map(HeaderKey, ("was", "uncommitted", "forked_from", "renamed_from", "earlier", "landed")),
    HeaderKey("except_code", "items"),
    HeaderKey("passage", "items", indexed=True),
    HeaderKey("imported_from", indexed=True),
    HeaderKey("import_key", indexed=True),
)
KEYS = {key.name: key for key in (*RULE_KEYS, *_OTHER_KEYS)}
RULE_NAMES = tuple(key.name for key in RULE_KEYS)
INDEXED = frozenset(name for name, key in KEYS.items() if key.indexed)
NOT_INHERITED = frozenset(name for name, key in KEYS.items() if not key.inherited)
RELATIONS = tuple(name for name, key in KEYS.items() if key.shape == "notes")


def normalised(fields: dict[str, object]) -> dict[str, object]:
    """The fields with our keys spelt our way, unless the header has that spelling as well."""
    if fields.keys() <= KEYS.keys():
        return fields
    ours = {key: plain_key(key) for key in fields if plain_key(key) in KEYS.keys() - fields.keys()}
    return {ours.get(key, key): value for key, value in fields.items()}
