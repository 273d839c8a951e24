"""Cite every declaration of one tree, check the citations in a later one, and compare the verdicts
with labels that follow from tree-sitter's syntax trees."""

from collections import Counter, defaultdict, namedtuple

from project_brain.base.errors import Refused
from project_brain.citations.checker import Checker
from project_brain.citations.citation import Citation
from support import syntax_oracle

Outcome = namedtuple("Outcome", "cite label new_path state now")


class Labeller:
    """The first rule that matches gives the label. What no rule covers has none."""

    def __init__(self, old_root, new_root):
        self.old_files, self.new_files = _files(old_root), _files(new_root)
        self.differing = [p for p, data in self.old_files.items() if self.new_files.get(p) != data]
        self.old = {path: _trees(path, self.old_files[path]) for path in self.differing}
        self.new = {
            path: _trees(path, data)
            for path, data in self.new_files.items()
            if self.old_files.get(path) != data
        }
        self.arrivals = defaultdict(list)  # By own name: what a file holds that it did not before.
        for path, names in self.new.items():
            for name, trees in (names or {}).items():
                if name not in (self.old.get(path) or ()):
                    self.arrivals[name.rpartition(".")[2]].append((path, trees))
        self.unparsed = b"".join(
            self.new_files[p] for p, names in self.new.items() if names is None
        )

    def labels(self):
        """(path, name, label, new path) for each declaration of a file that differs."""
        for path in self.differing:
            home = path if path in self.new_files else self._renamed(path)
            if self.old[path] and (home is None or self.new[home] is not None):
                for name, trees in self.old[path].items():
                    yield path, name, *self._label(path, home, name, trees)

    def _label(self, path, home, name, trees):
        if home and name in self.new[home]:
            same = "fresh" if home == path else "moved"
            return same if self.new[home][name] == trees else "changed", home
        own_name = name.rpartition(".")[2]
        arrivals = self.arrivals[own_name]
        copies = [other for other, its_trees in arrivals if its_trees == trees]
        if len(copies) == 1 and copies != [path]:
            return "moved", copies[0]
        is_unknown = own_name.encode() in self.unparsed
        return (None if copies or is_unknown else "edited" if arrivals else "gone"), None

    def _renamed(self, path):
        """The new file that shares most of its lines, if that is at least half, as git has it."""
        lines = Counter(self.old_files[path].splitlines())

        def likeness(other):
            theirs = Counter(self.new_files[other].splitlines())
            return (lines & theirs).total() / max(lines.total(), theirs.total(), 1)

        best = max((p for p in self.new if p not in self.old_files), key=likeness, default=None)
        return best if best and likeness(best) >= 0.5 else None


def _files(root):
    paths = sorted(path for path in root.rglob("*") if syntax_oracle.knows(path.name))
    return {
        path.relative_to(root).as_posix(): path.read_bytes() for path in paths if path.is_file()
    }


def _trees(path, data):
    found = syntax_oracle.declarations(path, data.replace(b"\r\n", b"\n"))
    if found is None:
        return None
    trees = defaultdict(list)
    for declaration in found:
        trees[declaration.name].append(declaration.tree)
    return dict(trees)


def outcomes(old_root, new_root):
    """With no git, through the stored form. `state` is None where the citation was refused."""
    before, after = Checker(str(old_root), None), Checker(str(new_root), None)
    for path, name, label, new_path in Labeller(old_root, new_root).labels():
        cite = f"{path}#{name}"
        try:
            stored = before.pin(cite).stored
        except Refused:
            yield Outcome(cite, label, new_path, None, None)
            continue
        verdict = after.check(Citation.read(stored))
        yield Outcome(cite, label, new_path, verdict.state, verdict.now)


def fault(outcome):
    """What is wrong with a verdict, if anything. An `edited` declaration also changed its file."""
    if outcome.state is None:
        return "refused"
    if outcome.label in ("changed", "gone", "edited") and outcome.state in ("fresh", "moved"):
        return "missed"
    if outcome.label == "fresh" and outcome.state != "fresh":
        return "false alarm"
    is_followed = outcome.state == "moved" and outcome.now.startswith(f"{outcome.new_path}#")
    return "not followed" if outcome.label == "moved" and not is_followed else None
