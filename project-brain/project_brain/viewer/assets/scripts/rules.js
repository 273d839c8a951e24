// Rules: what each one stops or asks for, and why.

const TRIGGER_LABELS = new Map([
  ["forbid_command", "Stops the command"],
  ["unless", "Unless it has"],
  ["before", "Is shown before"],
  ["protect", "Stops edits to"],
  ["forbid", "Forbids the code"],
  ["requires", "Requires a change to"],
]);

const hasTriggers = (note) => note.fields.some(([key]) => TRIGGER_LABELS.has(key));
const isUndecided = (note) => ["proposed", "draft"].includes(note.status);
const allRules = () => notes.filter((note) => note.type === "rule" || hasTriggers(note));
const rulesInForce = () =>
  allRules().filter((note) => note.isEnforced || (note.type === "rule" && note.live && !isUndecided(note)));

function triggerList(note) {
  const row = (label, texts) =>
    texts.length > 0 && [h("dt", label), h("dd", texts.map((text, at) => [at > 0 && " or ", h("code", text)]))];
  const has = (key) => fieldOf(note, key).length > 0;
  const placesLabel = has("requires") ? "On a change to" : has("forbid") ? "In" : "Is shown with";
  return h("dl.triggers",
    [...TRIGGER_LABELS].map(([key, label]) => row(label, fieldOf(note, key))),
    row(placesLabel, note.citations.map(({ cite }) => cite)));
}

/** Nothing for a rule that cannot stop a call, or in a page to share. */
function useLine({ use }) {
  return use && h("p.use.muted", use.stopped
    ? `In this clone: stopped ${plural(use.stopped, "call")}, overridden ${plural(use.overridden, "time")}.`
    : "Has stopped no call in this clone.");
}

function ruleCard(note) {
  const reason = noteBody(note);
  return h("section.card.rule-card",
    noteRow(note),
    h("div.inside",
      reason.hasChildNodes() ? reason : h("p.muted", "No reason was recorded."),
      triggerList(note),
      !hasTriggers(note) && h("p.muted", "It has no trigger, so it guides an agent and stops nothing."),
      note.unchecked.map((why) => h("p.callout.warn", withCode(why))),
      useLine(note)));
}

function rulesView() {
  const heading = [
    pageHeading("Rules", "What agents and checks are held to here, and why."),
    brain.brainsAbove.map((folder) => h("p.callout.plain", "The rules of the brain in ", h("code", folder),
      " hold here too. To see them, run this there: ", command("view"))),
  ];
  const [all, inForce] = [allRules(), new Set(rulesInForce())];
  if (!all.length) {
    return h("div.page", heading, empty("No rules yet", "Tell one agent once, or write one: ",
      command('add rule "TITLE" --body "WHY" --forbid-command "npm install"')));
  }
  const urgency = (note) => (note.breaches.length ? 3 : note.unchecked.length ? 2 : Number(hasTriggers(note)));
  const others = all.filter((note) => !inForce.has(note));
  const amended = new Set(all.flatMap((note) => fieldOf(note, "amends")));
  const lifted = others.filter((note) => !note.live && !amended.has(note.id));
  const cards = (title, members) => members.length > 0 &&
    h("section.rule-group", h("h2.label", `${title} · ${number(members.length)}`), paged(members, ruleCard, 24));
  const replacement = (note) => note.successor && `Now “${lastSuccessor(note).title}”`;
  return h("div.page", heading,
    /^(?:off|false|0|no)$/i.test(brain.stopCalls) &&
      h("p.callout.warn", withCode("`stop_calls` is off in `brain.json`: no call is stopped, and the rule is shown after it.")),
    cards("In force", [...inForce].sort((a, b) => urgency(b) - urgency(a))),
    cards("Proposed, and not enforced", others.filter((note) => note.live)),
    lifted.length > 0 && card("Lifted", null, paged(lifted, (note) => noteRow(note, { detail: replacement(note) }), 5)));
}
