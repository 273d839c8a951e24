// One note, open: its warnings, its text, the code that it cites and the notes around it.

const RELATION_LABELS = {
  updates: "Updates", closes: "Closes", pins: "Re-pins", plan: "Part of", violates: "Violates",
  target: "Disputes",
};
const LIST_LABELS = new Map([["blocked", "Blocked"], ["next", "Next"]]);

function noteArticle(note, params) {
  const { at, ...filters } = params;
  return h("article.note",
    h("a.back", { href: hrefTo("notes", "", filters) }, "← All notes"),
    h("div.facts", kindLabel(note), statusPill(note), levelPill(note),
      note.freshness === "fresh" &&
        pill(STATE_LABELS.fresh + (note.sinceImport ? " since import" : ""), "good"),
      cautionPills(note)),
    h("h1", note.title),
    byline(note),
    noteWarnings(note),
    noteBody(note),
    note.fields.filter(([key]) => LIST_LABELS.has(key)).map(([key, items]) =>
      part(LIST_LABELS.get(key), stepList(items, key, note.links))),
    note.citations.length > 0 && part("Cited code", note.citations.map((c) => citationBox(c, note))),
    remediesPart(note),
    chainPart(note),
    tiesParts(note),
    noteFooter(note));
}

const part = (title, ...contents) => h("section.part", h("h2", title), contents);

const stepList = (steps, kind, links = []) =>
  h(`ul.steps.${kind}`, steps.map((step) => h("li", inline(step, { links, definitions: new Map() }))));

function byline(note) {
  const filterLink = (filter, words) => h("a", { href: listHref(filter) }, words);
  return h("p.byline",
    h("time", { title: note.created }, day(note.created)),
    (note.author || note.agent) && h("span", [note.author, note.agent].filter(Boolean).join(" · ")),
    note.branch && filterLink({ branch: note.branch }, h("span.branch", note.branch)),
    note.tags.map((tag) => filterLink({ tag }, `#${tag}`)),
    h("a.to-graph", { href: hrefTo("graph", note.address) }, "Show in graph"));
}

const BREACHES_SHOWN = 5;

function noteWarnings(note) {
  const warning = (tone, ...words) => h(`p.callout.${tone}`, words);
  return [
    note.successor && warning("plain", "Superseded by ", noteLink(note.successor)),
    note.breaches.slice(0, BREACHES_SHOWN).map(({ place, forbid }) =>
      warning("bad", "Forbidden: ", h("code", place), " uses ", h("code", forbid))),
    note.breaches.length > BREACHES_SHOWN && warning("bad", "There are more. To list them: ", command(`check ${shellWord(note.id)}`)),
    note.rivals.map((rival) => note.sureRivals.includes(rival)
      ? warning("bad", "Decided without seeing its rival: ", noteLink(rival))
      : warning("warn", "Decided on another branch, on what seems the same subject: ", noteLink(rival))),
    disputesOf(note).map((audit) => warning("bad", "Disputed: ", noteLink(audit))),
    note.contested && warning("warn", "Concurrent updates disagree on its status. To settle it: ",
      command(`update ${shellWord(note.id)} --status STATUS`)),
    note.sourceDoubt && warning("warn", note.sourceDoubt),
    note.problem && warning("warn", note.problem),
  ];
}

function noteBody(note) {
  const body = markdown(note.body, note.links);
  const opening = body.firstElementChild;
  if (opening?.matches("h1, p") && opening.textContent === note.title) opening.remove();
  return body;
}

/** The heading that a link's `#part` means, in either link style. */
function headingCalled(article, anchor) {
  const key = (text) => fold(text).replace(/[^\p{L}\p{N}]/gu, "");
  const headings = article.querySelectorAll(".prose :is(h1, h2, h3, h4, h5, h6)");
  return [...headings].find((heading) => key(heading.textContent) === key(anchor));
}

function citationBox(citation, note) {
  const { state, cite, now, path, reason, commits } = citation;
  const isLow = citation.concern === "low";
  const label = [
    isLow ? pill("edited") : pill(state === "fresh" ? "unchanged" : state ?? "applies to", STATE_TONES[state]),
    h("code", cite),
    now && h("span.muted", state === "gone" && !isLow ? "perhaps now " : "now ", h("code", now)),
    isLow && h("span.muted", `low concern: ${reason}`),
  ];
  if (!isStale(citation)) {
    const isMapped = filesByPath.has(path) || path.endsWith("/");
    return h(isMapped ? "a.citation" : "div.citation", { href: isMapped && hrefTo("code", path) }, label);
  }
  return h("details.citation",
    h("summary", label, h("span.toggle", citation.diff ? "Diff" : "Details")),
    h("p", reason.split("`").map((part, at) => (at % 2 ? h("code", part) : part))),
    citation.uncommitted && h("p", "In the working tree: not committed yet"),
    commits.slice(0, 5).map((commit) => h("p", h("code", commit.commit.slice(0, 7)), ` ${commit.subject} `,
      h("span.muted", `${commit.author}, ${day(commit.date)}`))),
    commits.length > 5 && h("p.muted", `and ${commits.length - 5} earlier`),
    citation.diff ? diffBlock(citation.diff) : noDiff(note));
}

const noDiff = (note) =>
  h("p.muted", "No diff here. If git has the earlier code, this shows it: ",
    command(`check ${shellWord(note.id)}`));

function diffBlock(diff) {
  const tags = { "+": "ins", "-": "del", "@": "span.hunk" };
  return h("pre.diff", h("code", diff.split("\n").map((line) => h(tags[line[0]] ?? "span", line || " "))));
}

function chainPart(note) {
  const chain = supersessionChain(note);
  return chain.length > 1 && part("Supersession",
    h("ol.chain", chain.map((member) =>
      h(`li.${member.live ? "live" : "closed"}`,
        member === note ? h("strong", member.title) : noteLink(member),
        h("span.facts", h("time", day(member.created)), statusPill(member))))));
}

function tiesParts(note) {
  const list = (title, members, detailOf = () => "") =>
    members.length > 0 &&
    part(title, paged(unique(members), (other) => noteRow(other, { detail: detailOf(other) }), 10));
  const later = note.namedBy.filter((tie) => tie.relation !== "supersedes").map((tie) => tie.note);
  return [
    Object.entries(RELATION_LABELS).map(([relation, title]) => list(title, related(note.names, relation))),
    list("Later records", later, (other) => snippet(other, [])),
    list("Linked from", note.backlinks),
  ];
}

function noteFooter(note) {
  const fields = note.fields.filter(([key]) => !LIST_LABELS.has(key));
  return h("dl.fields", [...fields, ["file", [note.path]]].map(([key, values]) =>
    [h("dt", key), h("dd", values.join(", "))]));
}
