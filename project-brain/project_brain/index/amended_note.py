"""The versions of one amended record, and which of them stands once branches have merged."""

from __future__ import annotations

from project_brain.base import jsonio
from project_brain.base.text import fold
from project_brain.index import note_text, versions
from project_brain.index.versions import amended_keys
from project_brain.notes.header_keys import RULE_NAMES

TYPE_CHECKING = False
if TYPE_CHECKING:
    from project_brain.index.catalog import Catalog
    from project_brain.index.entry import Entry

# Besides the text, what makes an amendment a correction. Tags alone do not.
_SUBSTANCE = ("type", "cites", "about_code", "severity", "priority", "summary", *RULE_NAMES)


class AmendedNote:
    """Which version of a note stands, worked out from its versions and their stand-ins.

    `successors` has, for each version that is replaced, the one that stands for it. Of amendments
    that did not see each other, one that left the text alone gives way to the other. `disputed`
    are those that lack another's correction.
    `forgotten` has, for each that copies a note forgotten elsewhere, the key of that note.
    """

    def __init__(self, catalog: Catalog, members: list[Entry], withdrawn: set[str]) -> None:
        """`withdrawn` are versions that an update has marked superseded."""
        self._catalog = catalog
        self._members = members
        self._written = {each.key: each for each in members if not versions.is_stand_in(each)}
        replaced = {key for each in members for key in amended_keys(each)}
        self.keys = replaced | {each.key for each in members}
        self.stand_ins = {each.key for each in members if versions.is_stand_in(each)}
        self.successors: dict[str, str] = {}
        self.disputed: set[str] = set()
        self.forgotten: dict[str, str] = {}
        latest = [each for each in members if amended_keys(each) and each.key not in replaced]
        for amendment in latest:
            self._find_forgotten(amendment)
        self._compare([each for each in latest if each.key not in self.forgotten], withdrawn)
        for amendment in sorted(latest, key=lambda each: (each.get("amended"), each.key)):
            standing = self.successors.get(amendment.key, amendment.key)
            self.successors.update(dict.fromkeys(amended_keys(amendment), standing))

    def earlier_keys(self, version: Entry) -> set[str]:
        """The keys of the versions that it amends, and of those that give way to it."""
        return {
            *amended_keys(version),
            *(k for k, by in self.successors.items() if by == version.key),
        }

    def _find_forgotten(self, amendment: Entry) -> None:
        """Add it to `forgotten` if someone forgot an earlier version without seeing it."""
        chain = [*amended_keys(amendment), amendment.key]
        stand_ins = [e for e in self._members if versions.is_stand_in(e) and e.key in chain[:-1]]
        last = max((chain.index(each.key) for each in stand_ins), default=-1)
        for stand_in in (each for each in stand_ins if each.key == chain[last]):
            if not self._has_spared(stand_in, chain[last + 1 :]):
                self.forgotten[amendment.key] = stand_in.key

    def _has_spared(self, stand_in: Entry, later: list[str]) -> bool:
        if stand_in.get(versions.KEPT):
            return any(key in later for key in stand_in.get_list(versions.KEPT))
        # 0.2.0 did not list them, but they were in the commit that added the stand-in.
        from project_brain.git import history
        from project_brain.git.repo import optional

        brain = self._catalog.brain
        if brain.repo is None:
            return True
        paths = [brain.shown(self._written[key].path) for key in later if key in self._written]
        with optional(brain.repo, "whether an amended note was forgotten"):
            file = history.literal(brain.shown(stand_in.path))
            added = history.commits(brain.repo, "--all", "--diff-filter=A", "--", file)
            return not added or any(
                history.has_file(brain.repo, added[-1]["commit"], path) for path in paths
            )
        self.disputed.add(later[-1])
        return True

    def _compare(self, concurrent: list[Entry], withdrawn: set[str]) -> None:
        if len(concurrent) < 2:
            return
        shared = set.intersection(*({*amended_keys(each)} for each in concurrent))
        base = self._written.get([key for key in amended_keys(concurrent[0]) if key in shared][-1])
        before = self._content(base) if base else {}
        changes = {
            each: {part for part in self._content(each).items() if before.get(part[0]) != part[1]}
            for each in concurrent
        }
        texts = {each: dict(changes[each]).get("text") for each in concurrent}
        # To supersede one by hand settles the choice, but brings back no text that it corrected.
        standing = [each for each in concurrent if each.key not in withdrawn]
        if not any(map(texts.get, standing)):
            standing = [each for each in concurrent if each in standing or texts[each]]
        best, *others = sorted(
            standing or concurrent,
            key=lambda e: (bool(texts[e]), len(changes[e]), e.get("amended"), e.key),
            reverse=True,
        )
        for other in others:
            if texts[other] in (None, texts[best]):
                self.successors[other.key] = best.key
            else:
                self.disputed.add(other.key)
            if not changes[other] <= changes[best]:
                self.disputed.add(best.key)

    def _content(self, version: Entry) -> dict[str, str]:
        text = f"{version.title}\n{note_text.body(self._catalog.brain, version)}"
        fields = {key: "\n".join(version.get_list(key)) for key in _SUBSTANCE}
        return {**fields, "text": text, "status": version.written_status}


def restore_authorship(catalog: Catalog, members: list[Entry]) -> None:
    """Give the first version's date and author to the amendments to which 0.2.0 gave their own."""
    by_key = {each.key: each for each in members}
    for entry in (each for each in members if amended_keys(each) and not each.get("amended")):
        if first := by_key.get(amended_keys(entry)[0]):
            entry.fields.update(amended=entry.created, amended_by=entry.get("author"))
            entry.fields.update({key: first.get(key) for key in versions.AUTHORSHIP})
            entry.fields["created"] = first.created
            catalog.connection.execute(
                "UPDATE notes SET created = ?, header = ? WHERE n = ?",
                (first.created, jsonio.dumps(entry.fields), entry.n),
            )


def store_tags(catalog: Catalog, amendment: Entry) -> None:
    """Index its tags again, with those of the amendments that now give way to it."""
    execute = catalog.connection.execute
    execute("DELETE FROM labels WHERE n = ? AND +field = 'tags'", (amendment.n,))
    for tag in versions.tags(catalog, amendment):
        execute("INSERT INTO labels VALUES (?, 'tags', ?)", (amendment.n, fold(tag)))
