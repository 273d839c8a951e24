"""Cited code as it stands in one version of a file: a whole file, or a declaration in it."""

from __future__ import annotations

from project_brain.citations import hints
from project_brain.citations.citation import BLOCK, Citation
from project_brain.citations.languages import TEXT_SCHEME
from project_brain.citations.syntax.tokens import fingerprint, forms

TYPE_CHECKING = False
if TYPE_CHECKING:
    from project_brain.citations.outline import Outline
    from project_brain.citations.source_file import SourceFile
    from project_brain.citations.syntax.declaration import Declaration


def plain_lines(lines: list[str]) -> list[str]:
    """Text in no known language. Only trailing blanks are dropped, and not after a backslash."""
    stripped = (line.rstrip(" \t") for line in lines)
    return [line if bare.endswith("\\") else bare for line, bare in zip(lines, stripped)]


class Excerpt:
    """The whole file, unless a subclass narrows it. An opaque file has no `scheme`."""

    def __init__(self, source: SourceFile, symbol: str = "", lines: tuple[int, int] | None = None):
        self.source = source
        self.place = Citation(source.path, symbol, lines)

    @property
    def stamp(self) -> str:
        return self.source.stamp

    @property
    def scheme(self) -> str:
        if self.source.is_opaque:
            return ""
        outline = self.source.outline
        has_code = outline and any(token.form for token in outline.tokens)
        return outline.scheme if outline and has_code else TEXT_SCHEME

    def code(self) -> list[str]:
        """What the scheme's fingerprint is made of."""
        code = forms(self.source.outline.tokens) if self.source.outline else []
        return code or ["\n".join(plain_lines(self.source.lines)).strip("\n")]

    def fingerprint(self) -> str:
        return fingerprint(self.code())

    def line_ranges(self) -> list[tuple[int, int]]:
        return [(1, len(self.source.lines))]

    def enclosing_function(self) -> Declared | None:
        """The outermost function of which it is only a part."""
        outline, (first, last) = self.source.outline, self.line_ranges()[0]
        if outline is None:
            return None
        for each in outline.everything:
            if (
                each.kind in ("function", "method")
                and each.first_line < first <= last <= each.last_line
            ):
                return Declared(self.source, outline, each.name)
        return None

    def stamped(self) -> Citation:
        """Its place with its own stamps, which is enough to find it in another version."""
        return Citation(self.place.path, self.place.symbol, self.place.lines, stamps=self.stamps())

    def identifiers(self) -> set[str]:
        """Names that any copy of this code spells just so."""
        return set()

    def matches(self, stamps: dict[str, str]) -> bool:
        if stamps.get("text") == self.stamp:
            return True
        return self.scheme in stamps and stamps[self.scheme] == self.fingerprint()

    def stamps(self) -> dict[str, str]:
        """The fingerprints, then the hints by which the code is found again."""
        if not self.scheme:
            return {"text": self.stamp, "size": str(self.source.size)}
        code = self.code()
        names = code if self.scheme == TEXT_SCHEME else filter(str.isidentifier, code)
        words = hints.words_in(" ".join(names)) - {self.place.symbol.rpartition(".")[2].encode()}
        stamps = {
            self.scheme: fingerprint(code),
            "text": self.stamp,
            "words": hints.key_words(words, self.source.word_marks),
            "like": self.source.sketch,
        }
        return {name: value for name, value in stamps.items() if value}


class Declared(Excerpt):
    """All the declarations of one name."""

    def __init__(self, source: SourceFile, outline: Outline, name: str) -> None:
        super().__init__(source, name)
        self.outline = outline
        self.declarations: list[Declaration] = outline.named(name)

    @property
    def stamp(self) -> str:
        return self.outline.stamp(self.place.symbol)

    @property
    def scheme(self) -> str:
        return self.outline.scheme

    @property
    def is_block(self) -> bool:
        return self.outline is not self.source.outline

    def code(self) -> list[str]:
        return self.outline.code(self.declarations)

    def fingerprint(self) -> str:
        return self.outline.fingerprint(self.place.symbol)

    def line_ranges(self) -> list[tuple[int, int]]:
        return sorted({lines for found in self.declarations for lines in self.outline.lines(found)})

    def identifiers(self) -> set[str]:
        # A block's tokens are respelt: SQL's in lower case, and YAML's without their escapes.
        return set() if self.is_block else set(filter(str.isidentifier, self.code()))

    def matches(self, stamps: dict[str, str]) -> bool:
        blocks = self.source.blocks if self.is_block else None
        if blocks and (earlier := stamps.get(blocks.earlier_scheme)):
            return earlier == fingerprint(blocks.earlier_code(self.declarations))
        return super().matches(stamps)

    def stamps(self) -> dict[str, str]:
        stamps, own = super().stamps(), self.declarations[0]
        body = self.outline.body(self.place.symbol)
        # A rename cannot be told from a deletion if another name already has this body.
        alike = self.outline.bodies.get(body, ())
        if all(name.rpartition(".")[2] == own.own_name for name in alike) and (
            alike or not self.is_block
        ):
            stamps["body"] = body
        if self.is_block:
            stamps[BLOCK] = self.stamp
        if own.is_local:
            stamps["local"] = "1"
        return stamps


def twin_mark(path: str, symbol: str) -> str:
    return hints.mark(path) + hints.mark(symbol)


def _is_twin(source: SourceFile, name: str, stamps: dict[str, str]) -> bool:
    return twin_mark(source.path, name) in stamps.get("twins", "").split(".")


def declared(source: SourceFile, name: str, stamps: dict[str, str]) -> Declared | None:
    """A local declaration stands only for one that was local when pinned, and a twin for none."""
    outline = source.outline_for(stamps, name)
    found = outline.named(name) if outline else []
    if found and found[0].name != name and _is_twin(source, found[0].name, stamps):
        return None
    if outline and found and (not found[0].is_local or "local" in stamps):
        return Declared(source, outline, name)
    return None


def whole(source: SourceFile, symbol: str = "", lines: tuple[int, int] | None = None) -> Excerpt:
    """The file, which also stands for a name or a range that cannot be told apart in it."""
    if source.is_notebook and not symbol and not lines:
        from project_brain.citations import notebook_source

        return notebook_source.of(source)
    return Excerpt(source, symbol, lines)
