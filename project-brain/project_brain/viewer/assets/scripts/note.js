// One note, open: its warnings, its text, the code that it cites and the notes around it.

const RELATION_LABELS = {
  updates: "Updates", closes: "Closes", pins: "Re-pins", plan: "Part of", violates: "Violates",
  target: "Disputes",
};
// Header keys that hold ids. A note that has been tidied away or forgotten is only counted.
const ID_LABELS = new Map([
  ["landed", "Takes over from"], ["earlier", "Before its branch's name was reused"], ["amends", "Earlier versions"],
  ["forgot", "Stands in for"],
]);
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
    hasTriggers(note) && part(note.isEnforced ? "Enforced" : "Not enforced", triggerList(note), useLine(note)),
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
  linkingIds(h(`ul.steps.${kind}`, steps.map((step) => h("li", inline(step, { links, definitions: new Map() })))));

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
  const successor = lastSuccessor(note);
  return [
    successor && warning("plain", "Superseded by ", noteLink(successor),
      successor !== note.successor && `, by way of “${note.successor.title}”`,
      !successor.live && `. That one is ${successor.status} too.`),
    note.status === "blocked" && updatesOf(note)[0]?.summary && warning("bad", "Blocked: ", blockedReason(note)),
    note.breaches.slice(0, BREACHES_SHOWN).map(({ place, forbid }) =>
      warning("bad", "Forbidden: ", h("code", place), " uses ", h("code", forbid))),
    note.breaches.length > BREACHES_SHOWN && warning("bad", "There are more. To list them: ", command(`check ${noteWord(note)}`)),
    note.rivals.map((rival) => note.sureRivals.includes(rival)
      ? warning("bad", "Decided without seeing its rival: ", noteLink(rival))
      : warning("warn", "Decided on another branch, on what seems the same subject: ", noteLink(rival))),
    disputesOf(note).map((audit) => warning("bad", "Disputed: ", noteLink(audit))),
    note.contested && warning("warn", "Concurrent updates disagree on its status. To settle it: ",
      command(`update ${noteWord(note)} --status STATUS`)),
    note.sourceDoubt && warning("warn", note.sourceDoubt),
    note.unchecked.map((reason) => warning("warn", withCode(reason))),
    note.problem && warning("warn", note.problem),
  ];
}

function noteBody(note) {
  const body = markdown(note.body, note.links);
  const opening = body.firstElementChild;
  if (opening?.matches("h1, p") && withTitles(opening.textContent) === withTitles(note.title)) opening.remove();
  return linkingIds(body);
}

/** The heading that a link's `#part` means, in either link style. */
function headingCalled(article, anchor) {
  const key = (text) => fold(text).replace(/[^\p{L}\p{N}]/gu, "");
  const headings = article.querySelectorAll(".prose :is(h1, h2, h3, h4, h5, h6)");
  return [...headings].find((heading) => key(heading.textContent) === key(anchor));
}

const MOST_COMMITS = 20; // As in touching_commits.py.

function citationBox(citation, note) {
  const { state, concern, cite, now, path, reason, commits } = citation;
  const isLow = concern === "low";
  const label = [
    isLow ? pill("edited, low concern") : pill(state === "fresh" ? "unchanged" : state ?? "applies to", STATE_TONES[state]),
    h("code", cite),
    now && h("span.muted", state === "gone" && !isLow ? "perhaps now " : "now ", h("code", now)),
  ];
  if (!concern) {
    const isMapped = filesByPath.has(path) || path.endsWith("/");
    return h(isMapped ? "a.citation" : "div.citation", { href: isMapped && hrefTo("code", path) }, label);
  }
  const drawCommit = ({ commit, subject, author, date }) =>
    h("li", h("code", commit.slice(0, 7)), ` ${subject} `, h("span.muted", `${author}, ${day(date)}`));
  const history = [
    citation.uncommitted && h("li", "In the working tree: not committed yet"),
    commits.map(drawCommit),
    commits.length === MOST_COMMITS && h("li.muted", `These are the latest ${MOST_COMMITS}. For the file's others: `,
      copyable(`git log -p -- ${shellWord(path)}`)),
  ].flat().filter(Boolean);
  const ifFalse = isLow && note.canGoStale && !note.stale && correction(note);
  return h("details.citation",
    h("summary", label, h("span.toggle", citation.diff ? "Diff" : "Details")),
    h("p", withCode(capital(reason))),
    citation.diff ? diffBlock(citation.diff) : noDiff(note),
    history.length > 0 && h("ul.commits", history),
    ifFalse && h("p", h("span.muted", "If this made the note false: "), ifFalse));
}

const noDiff = (note) =>
  h("p.muted", "No diff here. If git has the earlier code, this shows it: ", command(`check ${noteWord(note)}`));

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
    [...ID_LABELS].map(([key, title]) => {
      const named = fieldOf(note, key).map((id) => notesByName.get(id));
      const [here, absent] = [named.filter(Boolean), named.filter((other) => !other).length];
      return named.length > 0 && part(title,
        here.length > 0 && paged(here, (other) => noteRow(other, { extra: h("span.branch", other.branch) }), 10),
        absent > 0 && h("p.muted", `${plural(absent, "note")} not in this checkout.`));
    }),
    list("Later records", later, (other) => snippet(other, [])),
    list("Linked from", note.backlinks),
  ];
}

function noteFooter(note) {
  const isShownAbove = (key) => LIST_LABELS.has(key) || ID_LABELS.has(key) || TRIGGER_LABELS.has(key);
  const fields = note.fields.filter(([key]) => !isShownAbove(key));
  return linkingIds(h("dl.fields", [...fields, ["file", [note.path]]].map(([key, values]) =>
    [h("dt", key.replaceAll("_", " ")), h("dd", values.join(", "))])));
}
