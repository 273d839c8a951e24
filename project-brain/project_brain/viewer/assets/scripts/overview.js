// Overview: what was decided, what has gone stale and what is in flight.

const PART_NAMES = new Map([
  ["citations", "Fresh citations"],
  ["coverage", "Busy files covered"],
  ["links", "Links"],
  ["handoff", "Handoff"],
]);

const toneOfShare = (share) => (share >= 0.75 ? "good" : share >= 0.4 ? "warn" : "bad");

function overviewView() {
  const where = [brain.branch, brain.commit].filter(Boolean).join(" at ");
  const when = `${DAY_AND_YEAR.format(new Date(brain.generated))}, ${TIME.format(new Date(brain.generated))}`;
  return h("div.page",
    pageHeading(`What ${brain.project} remembers`,
      [where && `On ${where}`, when].filter(Boolean).join(" · ")),
    brain.warnings.map((warning) => h("p.callout.warn", warning)),
    brain.isNew && startCard(),
    figures(),
    h("div.overview",
      h("div.stack", attentionCard()),
      h("div.stack", briefCard(), decisionsCard()),
      h("div.stack", healthCard(), branchesCard())));
}

const startCard = () =>
  h("section.card.start", empty("This brain is new",
    "Run ", copyable("/project-brain:bootstrap"), " in your agent, and it records the reasons ",
    "that this repository's history and comments hold. To see those now: ", command("candidates --history")));

function figures() {
  const figure = (href, count, [noun, nouns], detail, tone = "") =>
    h("a.card.figure", { href },
      h("span.title", h(`b.${tone}`, number(count)), " ", count === 1 ? noun : nouns),
      h("span.detail", detail));
  const stale = notes.filter((note) => note.stale).length;
  const citing = notes.filter((note) => note.canGoStale && note.freshness).length;
  const open = groupBy(ofType(...WORK_TYPES).filter((note) => note.live), stageOf);
  const staged = (stage) => open.get(stage)?.length ?? 0;
  const accepted = ofType("decision").filter((note) => note.status === "accepted").length;
  const rules = rulesInForce();
  const broken = rules.filter((note) => note.breaches.length).length;
  const landed = brain.branches.filter((branch) => branch.state === "merged").length;
  return h("div.figures",
    figure(listHref({ type: "decision", status: "accepted" }), accepted,
      ["decision stands", "decisions stand"], `among ${plural(notes.filter(isListed).length, "note")}`),
    rules.length > 0 && figure("#/rules", rules.length, ["rule in force", "rules in force"],
      broken ? `${number(broken)} of them broken` : `${number(rules.filter(hasTriggers).length)} with a trigger`),
    figure(listHref({ code: "stale" }), stale, ["stale note", "stale notes"],
      `of ${number(citing)} that cite code`, stale ? "warn" : ""),
    figure("#/work", sum(STAGES, staged), ["open item", "open items"],
      `${number(staged("In progress"))} in progress, ${number(staged("Blocked") + blockers.length)} blocked`),
    figure("#/timeline", branchesInFlight().length, ["branch in flight", "branches in flight"],
      `${number(landed)} landed`));
}

/** What someone should look at: blockers, then each note once, with its most pressing reason. */
function needingAttention() {
  const reasons = new Map();
  const add = (members, reasonOf) => {
    for (const note of members) if (!reasons.has(note)) reasons.set(note, reasonOf(note));
  };
  const live = notes.filter((note) => note.live);
  const staleCode = (note) => note.citations.filter(isStale).map(({ cite }) => baseName(cite));
  const disputed = (audit) => related(audit.names, "target").map((note) => `Disputes “${note.title}”`);
  add(live.filter((note) => note.status === "blocked").sort(byUrgency), (note) => ({ detail: blockedReason(note) }));
  add(notes.filter((note) => note.breaches.length), ({ breaches: [{ place, forbid }, ...more] }) =>
    ({ detail: [h("code", baseName(place)), " uses ", h("code", forbid), more.length > 0 && `, and ${number(more.length)} more`] }));
  add(notes.filter((note) => note.unchecked.length), (note) => ({ detail: withCode(note.unchecked[0]) }));
  add(brain.rivals.map(([, later]) => notes[later]), (note) =>
    ({ detail: `Against “${note.rivals[0].title}”` }));
  add(live.filter((note) => note.type === "audit").sort(byUrgency), (note) => ({ detail: disputed(note) }));
  add(live.filter((note) => note.stale), (note) => ({ detail: h("code", staleCode(note).join(", ")) }));
  add(notes.filter((note) => note.contested), () => ({ detail: "Concurrent updates disagree" }));
  return [
    ...blockers.map((blocker) => () => blockerRow(blocker)),
    ...[...reasons].map(([note, reason]) => () => noteRow(note, reason)),
  ];
}

function attentionCard() {
  const found = needingAttention();
  return card("Needs attention", found.length > 0 && pill(number(found.length), "warn"),
    found.length
      ? paged(found, (drawRow) => drawRow(), 8)
      : empty("Nothing needs attention", "No changed citations, broken rules, rivals, audits or blockers."));
}

function briefCard() {
  const { handoffs, stalled, changed, checkpoints, text } = brain.brief;
  const [next, blocked] = ["next", "blocked"].map((key) => handoffs.flatMap((handoff) => handoff[key]));
  const links = handoffs.flatMap(({ path }) => notesByName.get(path)?.links ?? []);
  const steps = (label, items, kind) =>
    items.length > 0 && h("div", h("h3.label", label), stepList(items, kind, links));
  const done = ({ path, summary, created, author, agent }) =>
    h("div", h("p", plainWords(summary)),
      h("p.facts", h("a", { href: hrefTo("notes", path) }, `Handoff of ${day(created)}`),
        [author, agent].filter(Boolean).join(" · ")));
  return card("The brief", brain.branch && h("span.branch.muted", brain.branch),
    handoffs.length
      ? h("div.brief", handoffs.map(done), steps("Blocked", blocked, "blocked"),
          steps("Next", next.filter((step) => !stalled.includes(step)), "next"),
          steps("Waiting for long", stalled, "next"),
          changed.length > 0 && h("p.detail", `${plural(changed.length, "file")} changed since.`))
      : empty("No handoff here yet", "End a conversation with ", h("code.command", "/wrap"),
          ", and the next one starts where it left off."),
    checkpoints.length > 0 && h("div.brief",
      steps("Not wrapped, unreviewed", checkpoints.map((one) => one.goal ?? one.answer ?? one.summary), "next")),
    h("details", h("summary", "As an agent receives it"), h("pre", text)));
}

function decisionsCard() {
  const latest = ofType("decision").filter((note) => note.live).slice(0, 3);
  return card("Latest decisions",
    latest.length > 0 && h("a", { href: listHref({ type: "decision" }) }, "See all"),
    latest.length
      ? latest.map((note) => noteRow(note))
      : empty("No decisions yet", "Record one with ", command('add decision "TITLE" --cite PATH')));
}

function healthCard() {
  if (brain.isNew) return card("Health", null, empty("Nothing to score yet", "The score comes with the first notes."));
  const { score, parts, next } = brain.health;
  const circle = { cx: 50, cy: 50, r: 44, pathLength: 100 };
  const drawPart = ({ name, points, of, detail }) =>
    h("div",
      h("p", PART_NAMES.get(name) ?? capital(name), h("span.muted", `${points}/${of}`)),
      h(`div.bar.${toneOfShare(points / of)}`, h("i", { style: { width: `${(100 * points) / of}%` } })),
      h("span.detail", capital(detail)));
  return card("Health", null,
    h("div.health",
      svg(`svg.ring.${toneOfShare(score / 100)}`,
        { viewBox: "0 0 100 100", role: "img", "aria-label": `${score} out of 100` },
        svg("circle", circle),
        svg("circle.earned", { ...circle, "stroke-dasharray": `${score} 100` }),
        svg("text", { x: 50, y: 61 }, score)),
      h("div.parts", parts.map(drawPart))),
    next.length > 0 && h("details", h("summary", "How to raise it"), stepList(next, "next")));
}

function branchesCard() {
  const drawBranch = ({ name, purpose, agent, activity, blocked }) =>
    h("a.row", { href: hrefTo("timeline", name), "data-item": "" },
      h("span.title.branch", name),
      purpose && h("span.detail", purpose),
      h("span.facts", [day(activity), agent].filter(Boolean).join(" · "), blocked.length > 0 && pill("blocked", "bad")));
  const inFlight = branchesInFlight();
  return inFlight.length > 0 &&
    card("In flight", h("a", { href: "#/timeline" }, "Timeline"), paged(inFlight, drawBranch, 4));
}
