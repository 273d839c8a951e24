from __future__ import annotations

from project_brain.base.errors import WrongCall
from project_brain.base.text import plural
from project_brain.commands._declaration import Arg, Call, Operation, Reply

TYPE_CHECKING = False
if TYPE_CHECKING:
    from project_brain.integrations.obsidian.mirroring import Mirrored


def run(call: Call) -> Reply:
    from project_brain.integrations.obsidian import mirroring, vaults

    if not call["vault"]:
        found = vaults.known()
        heading = "Obsidian's vaults:" if found else "Obsidian lists no vault on this machine."
        advice = "Run `project-brain mirror VAULT` with a vault's path or name."
        return Reply({"vaults": found}, "\n".join([heading, *(f"  {v}" for v in found), advice]))
    rest = call["rest"] or call["repin"] or call["port"] is not None
    if rest and call["files"]:
        raise WrongCall("bad-argument", "--files goes with none of --rest, --port and --repin.")
    options = mirroring.Options(
        name=call["name"] or "",
        rest=rest if rest or call["files"] else None,
        port=call["port"],
        repin=call["repin"],
        dry_run=call["dry_run"],
        show=call["open"] or "",
    )
    vault = vaults.find(call["vault"], call.path(call["vault"]))
    result = mirroring.mirror(call.catalog, vault, options)
    reply = Reply(vars(result), "" if call["quiet"] else _text(result))
    if call["quiet"]:
        reply.warnings = []
    return reply


def _text(result: Mirrored) -> str:
    if result.offline:
        return "Obsidian is not answering. The next mirror catches up; --files needs no Obsidian."
    wrote, removed = ("Would write", "remove") if result.dry_run else ("Wrote", "removed")
    lines = [
        f"{wrote} {plural(len(result.written), 'file')} and {removed} {len(result.removed)} "
        f"in {result.vault}/{result.folder}; {result.unchanged:,} unchanged."
    ]
    if result.edited:
        lines.append(
            "Left alone, because someone else wrote or edited them. "
            "Move what matters into the brain, then delete a file to get a fresh copy:"
        )
        lines += [f"  {path}" for path in result.edited]
    newly_redacted = sorted(set(result.redacted) & set(result.written))
    lines += [f"Redacted a credential in {path}" for path in newly_redacted]
    return "\n".join(lines + ([f"Opened {result.opened}"] if result.opened else []))


OPERATION = Operation(
    "mirror",
    "Publish the brain in an Obsidian vault, under Projects/NAME",
    run,
    group="Integrations",
    example="mirror ~ --dry-run",
    args=(
        Arg(
            "vault",
            "a vault's folder, or its name in Obsidian (default: list them)",
            positional=True,
        ),
        Arg("name", "the folder under Projects/ (default: the project's name)"),
        Arg("rest", "write through the Local REST API plugin, from now on", "flag"),
        Arg("files", "write files directly, from now on (the default)", "flag"),
        Arg("port", "the plugin's HTTPS port (default: from its settings)", "int"),
        Arg("repin", "accept the plugin's new certificate", "flag"),
        Arg("open", "then show this note, or ACTIVE_CONTEXT, in Obsidian", metavar="NOTE"),
        Arg("dry_run", "show what would change, and change nothing", "flag"),
        Arg("quiet", "print nothing but errors, as git hooks want", "flag"),
    ),
    keys=("vault", "folder", "written", "removed", "unchanged", "edited", "offline"),
    details="A copy that you have edited is reported and never touched. The API key comes from the "
    "vault's plugin settings or OBSIDIAN_API_KEY, and is never stored.",
)
