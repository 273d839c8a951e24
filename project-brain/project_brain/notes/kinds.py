"""The kinds of note. Adding one means adding a row."""

from __future__ import annotations

# A rule is a decision on how to work here. The two can be rivals, and a drift can violate either.
DECISION_KINDS = ("decision", "rule")
DECISION_STATUSES = ("accepted", "proposed", "rejected", "superseded")
WORK_STATUSES = ("todo", "in-progress", "blocked", "done", "dropped")
ISSUE_STATUSES = ("open", "resolved", "dropped")
PLAIN_STATUSES = ("active", "draft", "superseded", "retired")
CLOSED_STATUSES = ("rejected", "superseded", "done", "dropped", "resolved", "retired")
# Other tools' words for "no longer holds". They are read, never written.
FOREIGN_CLOSED_STATUSES = ("deprecated", "closed", "obsolete", "archived", "cancelled", "completed")
LEVELS = ("critical", "high", "medium", "low")
AUDIT_SEVERITIES = ("error", "warn", "suggest", "info")
HUB_LIMIT = 6000
CAPTURES = ("learning", "idea", "research", "how-to", "project-note")


class Field:
    """A frontmatter key with rules. With `names`, its value is a note of that kind (`*`: any)."""

    def __init__(
        self,
        key: str,
        *,
        choices: tuple[str, ...] = (),
        default: str | bool | None = None,
        required: bool = False,
        names: str = "",
        also: tuple[str, ...] = (),
    ) -> None:
        self.key = key
        self.choices = choices
        self.default = default
        self.required = required
        self.names = names
        self.also = also


class Kind:
    """`life` is page, record, event (a record of the past, which cannot go stale) or personal."""

    def __init__(
        self,
        name: str,
        life: str,
        *,
        folder: str = "",
        statuses: tuple[str, ...] = PLAIN_STATUSES,
        closed_as: str = "retired",
        fields: tuple[Field, ...] = (),
    ) -> None:
        self.name = name
        self.is_record = life in ("record", "event")
        self.is_event = life == "event"
        self.is_personal = life == "personal"
        self.folder = f"records/{name}" if self.is_record else folder
        self.statuses = statuses
        self.closed_as = closed_as
        self.fields = fields


def _work(name: str, *fields: Field) -> Kind:
    return Kind(name, "record", statuses=WORK_STATUSES, closed_as="done", fields=fields)


def _issue(name: str, *fields: Field) -> Kind:
    return Kind(name, "record", statuses=ISSUE_STATUSES, closed_as="resolved", fields=fields)


_CONFIG_FIELDS = (
    Field("value_type", default="string", also=("type",)),
    Field("default"),
    Field("required", default=False),
)
KINDS = {
    kind.name: kind
    for kind in (
        Kind("decision", "record", statuses=DECISION_STATUSES, closed_as="superseded"),
        Kind("rule", "record", statuses=DECISION_STATUSES, closed_as="superseded"),
        Kind("gotcha", "record"),
        Kind("handoff", "event"),
        Kind("progress", "event"),
        _work("plan"),
        _work(
            "task", Field("priority", choices=LEVELS, default="medium"), Field("plan", names="plan")
        ),
        _issue("bug", Field("severity", choices=LEVELS, default="medium")),
        _issue("question"),
        _issue("drift", Field("violates", required=True, names="decision", also=("decision",))),
        _issue(
            "audit",
            Field("target", required=True, names="*"),
            Field("severity", choices=AUDIT_SEVERITIES, default="warn"),
        ),
        Kind("artifact", "event"),
        Kind("merge", "event"),
        Kind("update", "event"),
        Kind("page", "page", folder="wiki"),
        Kind("architecture", "page", folder="wiki/architecture"),
        Kind("feature", "page", folder="wiki/features"),
        Kind("concept", "page", folder="wiki/concepts"),
        Kind("source", "page", folder="wiki/sources"),
        Kind("config", "page", folder="wiki/config", fields=_CONFIG_FIELDS),
        Kind("hub", "page", folder="wiki"),
        Kind("person", "page", folder="wiki/people"),
        Kind("project", "personal", folder="projects"),
        Kind("scratch", "personal", folder="scratch"),
        *(Kind(name, "personal", folder="Inbox") for name in CAPTURES),
    )
}


def kind_of(name: str) -> Kind:
    """The rules for a kind as a note spells it. An unknown kind is read as a page."""
    return KINDS.get(name) or KINDS["page"]


def is_live(status: str) -> bool:
    first_word = status.partition(" ")[0]  # ADRs write "superseded by ...".
    return first_word not in CLOSED_STATUSES and first_word not in FOREIGN_CLOSED_STATUSES


def binds(written_status: str, status: str) -> bool:
    """Whether a note's rules are enforced. One written as `rejected` names what must not return."""
    if written_status == status == "rejected":
        return True
    return is_live(status) and status not in ("proposed", "draft")


def level_rank(level: str) -> int:
    """0 is the most urgent. A missing or unknown level counts as medium."""
    return LEVELS.index(level if level in LEVELS else "medium")
