"""Tell the agent's edits from git's and the user's, and which notes each edit has disturbed."""

from __future__ import annotations

from project_brain.base import deadline
from project_brain.base.text import decode, digest_text
from project_brain.citations.verdict import STALE
from project_brain.git.repo import optional
from project_brain.index import queries
from project_brain.index.condition import LIVE, of_kind, with_header_key
from project_brain.recall import by_file, moved_code
from project_brain.sessions.disk_watch import is_new_work

TYPE_CHECKING = False
if TYPE_CHECKING:
    from project_brain.recall.freshness import Checked, Freshness
    from project_brain.sessions.disk_watch import DiskWatch

# These put into files what git already had. `apply`, `mv` and `rm` are edits like any other.
_RESTORING = (
    "checkout", "switch", "pull", "merge", "rebase", "stash", "reset", "restore", "cherry-pick",
    "revert", "am", "bisect", "clean", "submodule", "sparse-checkout",
)  # fmt: skip
_EDITING = ("apply", "mv", "rm", "commit")  # A commit's hooks may run a formatter.
_RAISED_BY_EDITS = (LIVE & of_kind(*by_file.PUSHED_KINDS)) | with_header_key("forbid")
_SECONDS_TO_SPARE = 0.3


def catch_up(watch: DiskWatch, ask_git: bool = False) -> None:
    """Take all that has changed as it is, so that the agent is not later blamed for it."""
    cited, repo = watch.cited(), watch.catalog.brain.repo
    changed = set(watch.changed([*cited, *watch.state["stamps"]])).intersection(cited)
    if watch.is_new:
        watch.state["started"] = watch.now
    if cited and (ask_git or (not watch.is_new and (changed or watch.has_git_moved))):
        from project_brain.git import changes

        # A file that git has as it is needs no record: its earlier text can be asked for.
        unlike_git = changed
        with optional(repo, "uncommitted files"):
            unlike_git = set(changes.uncommitted(repo)).intersection(cited) if repo else changed
        # Git may have brought notes as well as code.
        examined = set() if watch.has_git_moved else set(watch.state["examined"]) - changed
        watch.state["examined"] = sorted(examined)
        _examine(watch, sorted(unlike_git - examined))
    watch.save()


def _examine(watch: DiskWatch, paths: list[str]) -> None:
    if not paths:
        return
    from project_brain.recall.freshness import Freshness

    checks = Freshness(watch.catalog)
    for path in paths:
        if deadline.seconds_left() > _SECONDS_TO_SPARE:
            _remember(watch, path, _stale_in(checks, path))


def by_command(watch: DiskWatch, command: str, cwd: str) -> list[str]:
    """The files that a shell command has changed, less what a checkout, pull or stash did."""
    from project_brain.base.shell_commands import simple_commands
    from project_brain.context.shell_reads import git_verb, is_harmless

    repo, touched = watch.catalog.brain.repo, watch.changed(watch.cited())
    acting = [each.words for each in simple_commands(command, cwd) if not is_harmless(each)]
    verbs = list(map(git_verb, acting))
    covers_folders = bool(acting) and queries.any_scope_among(watch.catalog, _RAISED_BY_EDITS)
    if watch.is_new and not acting:
        return []
    if repo is None or not (touched or covers_folders or watch.has_git_moved):
        return touched
    pops = any(verb == "stash" and {"pop", "apply"} & set(w) for verb, w in zip(verbs, acting))
    is_only_git = bool(verbs) and all(verb and verb not in _EDITING for verb in verbs)
    if is_only_git or pops or watch.git_left_changes():
        catch_up(watch, ask_git=bool(touched))
        return []
    from project_brain.git import changes

    is_mixed = watch.is_new or watch.has_git_moved or any(verb in _RESTORING for verb in verbs)
    if not (is_mixed or covers_folders):
        return touched
    with optional(repo, "what the command changed"):
        unlike_base = changes.uncommitted(repo)
        base = watch.state["head"] = _base(watch)
        if base and base != watch.head:
            unlike_base += changes.between(repo, base) or []
        written = watch.changed(unlike_base)
        if not is_mixed:
            return list(dict.fromkeys(touched + written))
        restored = set(touched).difference(written)
        watch.state["examined"] = [p for p in watch.state["examined"] if p not in restored]
        return written
    return [] if is_mixed else touched


def _base(watch: DiskWatch) -> str:
    """The commit that the agent's own changes start from: where git last put HEAD."""
    moves = [] if watch.is_new else watch.moves()
    arrivals = [m.new for m in moves if m.old != m.new and not is_new_work(m)]
    return arrivals[-1] if arrivals else watch.state["head"] if moves else watch.head


def disturbed(watch: DiskWatch, checks: Freshness, path: str, before: str | None) -> list[Checked]:
    """The citations that this edit made stale, or changed again. `before` is from the host."""
    stale, brain = _stale_in(checks, path), checks.catalog.brain
    known = set(watch.state["stale"]) if path in watch.state["examined"] else None
    _remember(watch, path, stale)
    if before is None and known is not None:
        return [checked for checked in stale if _mark(checked) not in known]
    if before is None and stale and brain.repo:
        from project_brain.git import history

        with optional(brain.repo, "the file before the edit"):
            data = history.content_at(brain.repo, watch.state["head"] or "HEAD", path)
            before = None if data is None else decode(data)
    if before is None or not stale:
        return stale
    from project_brain.citations.checker import Checker

    earlier = Checker(brain.root, brain.repo, overlay={path: before})
    return [c for c in stale if earlier.check(c.citation).stamp != c.verdict.stamp]


def _stale_in(checks: Freshness, path: str) -> list[Checked]:
    from project_brain.recall.freshness import can_go_stale

    arrived = moved_code.arrived_lately(checks.catalog, path, edited=True)
    citations = [c for e in queries.live_notes_on(checks.catalog, path) for c in checks.of(e, path)]
    citations += [c for e in arrived for c in checks.of(e) if moved_code.now_in(c) == path]
    return [c for c in citations if c.state in STALE and can_go_stale(c.entry)]


def _mark(checked: Checked) -> str:
    return digest_text(f"{checked.citation.stored} {checked.verdict.stamp}")


def _remember(watch: DiskWatch, path: str, stale: list[Checked]) -> None:
    watch.state["examined"] = sorted({*watch.state["examined"], path})
    watch.state["stale"] = sorted({*watch.state["stale"], *map(_mark, stale)})
