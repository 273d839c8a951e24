// What to do about a note that needs attention, as commands to copy.

const NEEDS_FIELDS = ["drift", "audit", "handoff", "update", "merge"]; // Such a record is closed, not replaced.

const statusCommand = (notes, status, ...more) =>
  command(["update", ...notes.map(noteWord), "--status", status, ...more].join(" "));
const statusesOf = ({ type }) => brain.statuses[Object.hasOwn(brain.statuses, type) ? type : "page"];
const givenUpAs = (note) => statusesOf(note).at(-1); // Dropped, retired or superseded.
const isRecord = (note) => note.path.includes("/records/");

function remediesPart(note) {
  const audits = note.type === "audit" && note.live ? [note] : disputesOf(note);
  const inTheWay = blockers.find((blocker) => blocker.note === note);
  const groups = [
    inTheWay && ["The blockers", blockerRemedies(inTheWay)],
    note.status === "blocked" && ["The blocked work", blockedWorkRemedies(note)],
    note.breaches.length > 0 && ["The forbidden code", breachRemedies(note)],
    ...note.rivals.map((rival) => [`Against “${rival.title}”`, rivalRemedies(note, rival)]),
    ...audits.map((audit) => [audit === note ? "This audit" : `The audit “${audit.title}”`, auditRemedies(audit)]),
    note.canGoStale && note.citations.some(isStale) && ["The cited code", staleRemedies(note)],
  ].filter(Boolean);
  const drawGroup = ([title, choices]) => [
    groups.length > 1 && h("h3", title),
    h("dl", choices.filter((choice) => choice?.[1]).map(([when, how]) => [h("dt", when), h("dd", how)])),
  ];
  return groups.length > 0 && part("What to do", h("div.remedies", groups.map(drawGroup)));
}

/** Retiring this branch's own handoff would take its steps out of the brief, so a new one carries them on. */
const blockerRemedies = ({ note, ownSteps }) => [
  ["Once nothing blocks it", ownSteps
    ? command(['handoff "SUMMARY"', ...ownSteps.map((step) => `--next=${shellWord(step)}`)].join(" "))
    : statusCommand([note], "retired", '--body "WHAT CHANGED"')],
];

function blockedWorkRemedies(note) {
  const goingOn = statusesOf(note).includes("in-progress") ? "in-progress" : statusesOf(note)[0];
  return [
    ["Once it can go on", statusCommand([note], goingOn, '--body "WHAT CHANGED"')],
    ["If it will not be done", statusCommand([note], givenUpAs(note), '--body "WHY"')],
  ];
}

function breachRemedies(note) {
  const [{ place }] = note.breaches;
  return [
    ["If the rule holds", "Remove the code."],
    [`If ${baseName(place)} is an exception`,
      command(`add drift "WHY" --set ${shellWord(`violates=${nameOf(note)}`)} --cite ${pathWord(place)}`)],
    ["If the rule no longer holds", correction(note)],
  ];
}

const rivalRemedies = (note, rival) => [
  ["If this one holds", statusCommand([rival], "superseded", "--by", noteWord(note))],
  ["If the other holds", statusCommand([note], "superseded", "--by", noteWord(rival))],
  ["If both stand", statusCommand([note, rival], "accepted")],
];

function auditRemedies(audit) {
  return [
    ...related(audit.names, "target").map((target) => ["If the audit is right", correction(target)]),
    ["Once that is done", statusCommand([audit], "resolved", '--body "WHAT CHANGED"')],
    ["If the audit is wrong", statusCommand([audit], "dropped", '--body "WHY"')],
  ];
}

const correction = (note) => isRecord(note)
  ? !NEEDS_FIELDS.includes(note.type) && command(`add ${shellWord(note.type)} "TITLE" --body "WHY" --supersedes ${noteWord(note)}`)
  : ["Correct ", copyable(note.path)];

function staleRemedies(note) {
  const inState = (...states) => note.citations.filter(({ state }) => states.includes(state));
  const [changed, gone] = [inState("changed"), inState("gone")];
  const confirm = (options) => command(`confirm ${noteWord(note)} ${unique(options).join(" ")}`);
  // `confirm` wants every changed citation's stamp at once, and refuses lost ones unless told which.
  const chosen = inState("gone", "unchecked").length ? changed : [];
  return [
    changed.length > 0 && ["If the note still holds", confirm([
      ...chosen.map(({ cite }) => `--cite ${pathWord(cite)}`),
      ...changed.map(({ stamp }) => `--expect ${stamp}`),
    ])],
    ...gone.filter(({ now }) => now || gone.length === 1).map(({ cite, now }) =>
      [`If ${baseName(cite)} only moved`, confirm([`--cite ${pathWord(now ?? "NEW_PLACE")}`])]),
    [isRecord(note) ? "If it is now wrong" : "If it is now wrong, before confirming", correction(note)],
    ["If it no longer matters", statusCommand([note], givenUpAs(note))],
  ];
}
