// What to do about a note that needs attention, as commands to copy.

const NEEDS_FIELDS = ["drift", "audit", "handoff", "update", "merge"]; // Such a record is closed, not replaced.

const statusCommand = (notes, status, ...more) =>
  command(["update", ...notes.map(({ id }) => shellWord(id)), "--status", status, ...more].join(" "));
const closedAs = (note) => (Object.hasOwn(brain.closedAs, note.type) ? brain.closedAs[note.type] : "retired");
const isRecord = (note) => note.path.includes("/records/");

function remediesPart(note) {
  const audits = note.type === "audit" && note.live ? [note] : disputesOf(note);
  const groups = [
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

function breachRemedies(note) {
  const [{ place }] = note.breaches;
  return [
    ["If the rule holds", "Remove the code."],
    [`If ${baseName(place)} is an exception`,
      command(`add drift "WHY" --set ${shellWord(`violates=${note.id}`)} --cite ${shellWord(place)}`)],
    ["If the rule no longer holds", correction(note)],
  ];
}

const rivalRemedies = (note, rival) => [
  ["If this one holds", statusCommand([rival], "superseded")],
  ["If the other holds", statusCommand([note], "superseded")],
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
  ? !NEEDS_FIELDS.includes(note.type) && command(`add ${shellWord(note.type)} "TITLE" --body "WHY" --supersedes ${shellWord(note.id)}`)
  : ["Correct ", h("code.command", note.path)];

function staleRemedies(note) {
  const inState = (...states) => note.citations.filter(({ state }) => states.includes(state));
  const [changed, gone] = [inState("changed"), inState("gone")];
  const confirm = (options) => command(`confirm ${shellWord(note.id)} ${unique(options).join(" ")}`);
  // `confirm` wants every changed citation's stamp at once, and refuses lost ones unless told which.
  const chosen = inState("gone", "unchecked").length ? changed : [];
  return [
    changed.length > 0 && ["If the note still holds", confirm([
      ...chosen.map(({ cite }) => `--cite ${shellWord(cite)}`),
      ...changed.map(({ stamp }) => `--expect ${stamp}`),
    ])],
    ...gone.filter(({ now }) => now || gone.length === 1).map(({ cite, now }) =>
      [`If ${baseName(cite)} only moved`, confirm([`--cite ${shellWord(now ?? "NEW_PLACE")}`])]),
    [isRecord(note) ? "If it is now wrong" : "If it is now wrong, before confirming", correction(note)],
    ["If it no longer matters", statusCommand([note], closedAs(note))],
  ];
}
