// Pieces that several views share.

const STATE_LABELS = {
  fresh: "cited code unchanged",
  moved: "cited code moved",
  unchecked: "citation not checked",
  changed: "cited code changed",
  gone: "cited code gone",
};
const STATE_TONES = { fresh: "good", moved: "info", unchecked: "plain", changed: "warn", gone: "bad" };
const LEVEL_TONES = new Map([["critical", "bad"], ["error", "bad"], ["high", "warn"]]);
const STATUS_TONES = new Map([["blocked", "bad"], ["in-progress", "info"], ["proposed", "info"]]);
const USUAL_STATUSES = ["accepted", "active", "todo", "open"];

const pill = (text, tone = "plain") => h(`span.pill.${tone}`, text);
const kindLabel = (note) => h("span.kind", { "data-kind": note.type }, note.type);
/** A link's filter is for that list alone: a search that follows starts afresh. */
const listHref = (filters) => hrefTo("notes", "", { ...filters, once: "1" });
const noteLink = (note) => h("a", { href: noteHref(note) }, note.title);
/** Our messages put code in backticks. */
const withCode = (message) => message.split("`").map((piece, at) => (at % 2 ? h("code", piece) : piece));

const statusPill = (note) => pill(note.status, STATUS_TONES.get(note.status));
const levelPill = (note) => LEVEL_TONES.has(note.level) && pill(note.level, LEVEL_TONES.get(note.level));

/** What should make a reader wary of a note, wherever it is shown. */
function cautionPills(note) {
  return [
    note.concern === "low" ? pill("cited code edited") : note.freshness && note.freshness !== "fresh" &&
      pill(STATE_LABELS[note.freshness], note.canGoStale ? STATE_TONES[note.freshness] : "plain"),
    note.breaches.length > 0 && pill("rule broken", "bad"),
    note.unchecked.length > 0 && pill("not checked", "warn"),
    note.rivals.length > 0 && (note.sureRivals.length ? pill("has a rival", "bad") : pill("possible rival", "warn")),
    disputesOf(note).length > 0 && pill("disputed", "bad"),
    note.sourceDoubt && pill("source differs", "warn"),
    note.contested && pill("status contested", "warn"),
  ];
}

function noteFacts(note, extra) {
  return h("span.facts",
    kindLabel(note),
    h("time", day(note.created)),
    !USUAL_STATUSES.includes(note.status) && statusPill(note),
    note.live && levelPill(note),
    cautionPills(note),
    extra);
}

function noteRow(note, { href = noteHref(note), title = note.title, detail, extra } = {}) {
  return h(`a.row.${note.live ? "" : "closed"}`, { href, "data-item": "" },
    h("span.title", title),
    detail && h("span.detail", detail),
    noteFacts(note, extra));
}

/** The first items, and a button that brings the next ones: thousands at once would be slow. */
function paged(items, drawItem, size) {
  let shown = 0;
  const more = h("button.more", { onclick: () => extend().focus() });
  const list = h("div.rows", more);
  function extend() {
    const added = items.slice(shown, (shown += size)).map(drawItem);
    more.before(...added);
    if (shown < items.length) put(more, `Show more (${number(items.length - shown)} left)`);
    else more.remove();
    return added[0];
  }
  list.showAtLeast = (count) => {
    while (shown < Math.min(count, items.length)) extend();
  };
  extend();
  return list;
}

const card = (title, aside, ...contents) =>
  h("section.card", h("header", h("h2", title), aside), contents);

const empty = (title, ...advice) => h("div.empty", h("strong", title), h("p", advice));

const pageHeading = (title, subtitle, ...tools) =>
  h("header.heading", h("div", h("h1", title), h("p", subtitle)), tools);

/** A summary is the start of a note's Markdown; in a row, its marks are noise. */
function plainWords(markdown) {
  return withTitles(withoutTableMarks(markdown)
    .replace(/!?\[\[(?:[^\]|]*\|)?([^\]]*)\]\]/g, "$1")
    .replace(/!?\[([^\]]*)\]\([^)]*\)/g, "$1")
    .replace(/\[![\w-]+\]|\*\*|`|(?:^|\s)(?:#+|>|[-*] \[[ xX]\])(?=\s)/g, "")
    .trim());
}

/** A table's cells as a list. A passage may start or end in mid-row, and a summary is on one line. */
function withoutTableMarks(text) {
  if (!/^\s*\||\|\s*$|\|\s*:?-{2}|-{2}:?\s*\|/m.test(text)) return text;
  const kept = /`[^`]*`|\[\[.*?\]\]|\\\|/;
  const bars = /(?:\s*:?-{2,}:?)?\s*\|(?:\s*(?:\||:?-+:?(?=\s*(?:\||$))|:?-{3,}:?))*\s*/;
  return text
    .replace(new RegExp(`(${kept.source})|${bars.source}`, "gm"), (_, code) => code?.replace("\\|", "|") ?? " · ")
    .replace(/^(…?) · | · $/g, "$1");
}

function blockerRow({ note, reason, branch, created, ownSteps }) {
  const [title, mark] = [plainWords(reason), pill("blocker", "bad")];
  if (!note) {
    return h("a.row", { href: hrefTo("timeline", branch), "data-item": "" },
      h("span.title", title),
      h("span.detail", `On ${branch}, which is in flight`),
      h("span.facts", kindLabel({ type: "handoff" }), h("time", day(created)), mark));
  }
  const landed = branchCalled(branch).landed ? ", which has landed" : "";
  return noteRow(note, { title, detail: !ownSteps && `Left by ${branch || "no branch"}${landed}`, extra: mark });
}

/** Why work is blocked: what its latest update says, or else its own text. */
const blockedReason = (note) => plainWords(updatesOf(note)[0]?.summary ?? "") || snippet(note, []);

/** Turn the ids of notes in some prose into links that bear their titles. */
function linkingIds(element) {
  element.normalize();
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  const texts = [];
  while (walker.nextNode()) texts.push(walker.currentNode);
  for (const text of texts.filter(({ parentElement }) => !parentElement.closest("a, code"))) {
    for (const found of [...text.data.matchAll(NOTE_ID)].filter(noteWithId).reverse()) {
      const id = text.splitText(found.index);
      id.splitText(found[0].length);
      id.replaceWith(noteLink(noteWithId(found)));
    }
  }
  return element;
}
