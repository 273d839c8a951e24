"""A note's sections: a heading and all that follows, up to the next of its level or above."""

from __future__ import annotations

from bisect import bisect_right

from project_brain.base.errors import Refused, WrongCall
from project_brain.base.text import fold
from project_brain.markdown import commonmark, frontmatter
from project_brain.markdown.splice import Draft

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence


class Section:
    def __init__(self, heading: commonmark.Block, line: int, trail: list[str], end: int) -> None:
        self.title = heading.text
        self.level = heading.level
        self.line = line
        self.trail = trail
        self.parts: list[Section] = []  # The sections directly under it.
        self.start = heading.start
        self.body_start = heading.end
        self.end = end


def sections(text: str, start: int = 0) -> list[Section]:
    found: list[Section] = []
    enclosing: list[Section] = []
    line, counted = 1, 0
    for heading in commonmark.headings(text, start):
        if heading.nested:
            continue
        while enclosing and enclosing[-1].level >= heading.level:
            enclosing.pop().end = heading.start
        line += text.count("\n", counted, heading.start)
        counted = heading.start
        trail = [section.title for section in enclosing] + [heading.text]
        found.append(Section(heading, line, trail, len(text)))
        if enclosing:
            enclosing[-1].parts.append(found[-1])
        enclosing.append(found[-1])
    return found


class Trails:
    """The titles of the sections around any offset of a text."""

    def __init__(self, found: list[Section]) -> None:
        self._found, self._starts = found, [section.start for section in found]

    def over(self, offset: int) -> list[str]:
        """Outermost first. A heading that starts at the offset is not over it."""
        at = bisect_right(self._starts, offset) - 1
        if at < 0:
            return []
        return self._found[at].trail[: -1 if self._starts[at] == offset else None]


def _matching(candidates: list[Section], wanted: str) -> list[Section]:
    hashes, _, title = wanted.strip().partition(" ")
    level = len(hashes) if title and not hashes.strip("#") else 0
    title = title.strip() if level else wanted.strip()
    candidates = [section for section in candidates if level in (0, section.level)]
    trail = [fold(part.strip()) for part in title.split(" > ")]
    return [section for section in candidates if section.title == title] or [
        section for section in candidates if list(map(fold, section.trail[-len(trail) :])) == trail
    ]


def find(text: str, wanted: str) -> Section:
    """The one section called `Notes`, `## Notes` or `Parent > Notes`."""
    everything = sections(text, frontmatter.read(text).body_start)
    matches = _matching(everything, wanted)
    if not matches:
        from project_brain.base.secrets import redacted

        known = ", ".join(repr(redacted(section.title)) for section in everything[:20]) or "none"
        raise WrongCall(
            "no-such-section",
            f"There is no heading {wanted!r}. Headings: {known}. "
            "To start a new section, append its heading and text with no section named.",
        )
    if len(matches) > 1:
        lines = ", ".join(str(section.line) for section in matches)
        raise Refused(
            "ambiguous-section",
            f"The heading {wanted!r} is on lines {lines}. Name one as 'Parent > Heading'.",
        )
    return matches[0]


def _plain(title: str) -> str:
    return fold(" ".join(title.strip("*_`:： ").split()))


def without_heading(body: str, titles: Sequence[str]) -> str:
    """The text without an opening heading, or line in bold, that only repeats one of `titles`."""
    wanted = set(map(_plain, titles))
    first, _, rest = body.lstrip("\n").partition("\n")
    if not any(title in _plain(first) for title in wanted):
        return body
    if first.startswith("**") and _plain(first) in wanted:
        return rest.lstrip("\n")
    heading = next(iter(sections(body)), None)
    if heading and not body[: heading.start].strip() and _plain(heading.title) in wanted:
        return body[heading.body_start :].lstrip("\n")
    return body


def _continued(text: str, body: str) -> str | None:
    """The section that appended text belongs to, if it is all under a heading that is there."""
    new = sections(body)
    if not new or body[: new[0].start].strip() or new[0].end < len(body):
        return None
    name = f"{'#' * new[0].level} {new[0].title}"
    present = sections(text, frontmatter.read(text).body_start)
    same = _matching(present, name)
    # The same subheading under a later parent is a section of its own.
    is_sibling = len(same) == 1 and all(
        s.level >= new[0].level for s in present if s.start > same[0].start
    )
    return name if is_sibling else None


def _repeated(text: str) -> set[tuple[str, ...]]:
    """The headings that no 'Parent > Heading' can tell apart."""
    trails = sorted(tuple(s.trail) for s in sections(text, frontmatter.read(text).body_start))
    return {trail for trail, following in zip(trails, trails[1:]) if trail == following}


def write(draft: Draft, wanted: str | None, body: str, append: bool) -> None:
    """Replace or extend one section's text, or the whole body if none is named."""
    text = draft.text
    if wanted is None and append:
        wanted = _continued(text, body)
    if wanted is None:
        start, end = frontmatter.read(text).body_start, len(text)
    else:
        section = find(text, wanted)
        start, end = section.body_start, section.end
        for title in section.trail:
            body = without_heading(body, [title])
    # The blank lines around the old text are layout, and stay.
    old = text[start:end]
    has_text = bool(old.strip())
    first = start + old.rfind("\n", 0, len(old) - len(old.lstrip())) + 1 if has_text else start
    last = text.find("\n", start + len(old.rstrip()), end) + 1 or end if has_text else start
    new = body.strip("\n") + "\n" if body.strip() else ""
    if append:
        first = last
        if has_text and new and not _continues(old.rstrip().rpartition("\n")[2], new):
            new = "\n" + new
    if new and first and text[first - 1] != "\n":
        new = "\n" + new
    if new and last == end < len(text) and not text.startswith("#", end):
        new += "\n"  # Or the new text would become part of an underlined heading.
    draft.replace(first, last, new)
    later = len(text) - end
    if later and not any(s.start == len(draft.text) - later for s in sections(draft.text, start)):
        raise Refused("bad-section", "The new text leaves a code fence or comment open. Close it.")
    if (wanted or append) and "#" in new and (doubled := _repeated(draft.text) - _repeated(text)):
        raise Refused(
            "repeated-heading",
            f"The note already has the heading {min(doubled)[-1]!r}, and with two neither could be "
            "edited. Leave that part out, and change it with --section.",
        )


def _continues(last_line: str, new: str) -> bool:
    """Whether both are items of a list or rows of a table, which a blank line would part."""

    def marker(line: str) -> str:
        word = line.lstrip().partition(" ")[0]
        if word[:-1].isdigit() and word[-1] in ".)":
            return "1."
        return "|" if word.startswith("|") else word if word in ("-", "*", "+") else ""

    return marker(last_line) == marker(new) != ""
