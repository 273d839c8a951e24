// The snapshot that snapshot.py wrote, with its notes tied to each other.

const brain = JSON.parse(byId("data").textContent);
const notes = brain.notes; // Newest first. The data names a note by its place in this list.
const notesByName = new Map();

for (const note of notes) {
  Object.assign(note, { backlinks: [], namedBy: [], predecessors: [] });
  Object.assign(note, { rivals: [], sureRivals: [], breaches: [], unchecked: [] });
  note.stale = note.canGoStale && note.concern === "high";
  note.address = notesByName.has(note.id) ? note.path : note.id; // A copied record shares its id.
  notesByName.set(note.address, note).set(note.path, note);
}
for (const note of notes) {
  note.title = withoutTicks(note.title);
  note.successor = notes[note.successor];
  note.linked = unique(note.links.map((link) => notes[link.note])).filter((to) => to && to !== note);
  for (const other of note.linked) other.backlinks.push(note);
  note.names = note.names.map(([relation, at]) => ({ relation, note: notes[at] }));
  for (const { relation, note: other } of note.names) other.namedBy.push({ relation, note });
}
for (const [at, forbid, place] of brain.breaches) notes[at].breaches.push({ forbid, place });
for (const [first, second, basis] of brain.rivals) {
  // Shared words make only a possible rival.
  for (const list of basis === "subject" ? ["rivals"] : ["rivals", "sureRivals"]) {
    notes[first][list].push(notes[second]);
    notes[second][list].push(notes[first]);
  }
}
for (const at of brain.enforced) notes[at].isEnforced = true;
for (const { note, reason } of brain.unchecked) notesByName.get(note)?.unchecked.push(capital(reason));
for (const { id, ...use } of brain.ruleUses) Object.assign(notesByName.get(id) ?? {}, { use });
for (const file of brain.files) {
  file.notes = file.notes.map((at) => notes[at]);
  if (file.state === "unknown" && file.notes.length) file.state = "inherited";
}

/** Those of a branch in flight have no `note`, since their handoff is not in this checkout. */
const blockers = [
  ...brain.brief.handoffs.flatMap(({ path, branch, blocked, next }) =>
    blocked.map((reason) => ({ reason, branch, note: notesByName.get(path), ownSteps: next }))),
  ...brain.brief.other_blockers.map(({ id, branch, blocked }) => ({ reason: blocked, branch, note: notesByName.get(id) })),
  ...brain.branches.filter(({ state }) => state === "active").flatMap(({ name, blocked }) =>
    blocked.map((blocker) => ({ ...blocker, branch: name }))),
].filter((one, at, all) => all.findIndex((other) => other.reason === one.reason && other.branch === one.branch) === at);

const filesByPath = new Map(brain.files.map((file) => [file.path, file]));
const pictures = new Map(Object.entries(brain.pictures));
const WORK_TYPES = ["task", "bug", "question", "plan", "drift", "audit"];
const LEVELS = ["critical", "error", "high", "medium", "warn", "", "low", "suggest", "info"];

const isStale = (citation) => citation.concern === "high";
const isListed = (note) => note.type !== "update"; // An update shows on the note that it names.
const ofType = (...types) => notes.filter((note) => types.includes(note.type));
const fieldOf = (note, name) => note.fields.find(([key]) => key === name)?.[1] ?? [];
const related = (ties, relation) => ties.filter((t) => t.relation === relation).map((t) => t.note);
const disputesOf = (note) => related(note.namedBy, "target").filter((n) => n.type === "audit" && n.live);

/** The updates of a note and of its earlier versions, newest first. */
function updatesOf(note) {
  const versions = [note, ...fieldOf(note, "amends").flatMap((id) => notesByName.get(id) ?? [])];
  return versions.flatMap((version) => related(version.namedBy, "updates"))
    .filter((update) => update.type === "update").sort((a, b) => b.created.localeCompare(a.created));
}

// An id that we gave out, bare or in brackets. It says nothing to a reader.
const NOTE_ID = /\[([a-z\d]{12})\]|(?<![\w/.-])([a-z\d]{12})(?![\w/-]|\.\w)/g;
const noteWithId = ([, inBrackets, bare]) => notesByName.get(inBrackets ?? bare);
const withTitles = (text) =>
  text.replace(NOTE_ID, (...found) => (noteWithId(found) ? `“${noteWithId(found).title}”` : found[0]));

for (const note of notes) if (note.type === "handoff") note.title = withTitles(note.title);
for (const note of notes) note.successor?.predecessors.push(note);

/** Whether `text` only says the title again. A handoff's title is the start of its text. */
const repeatsTitle = (text, { title }) =>
  text === title || (title.endsWith("…") && text.startsWith(title.slice(0, -1)));

function byUrgency(a, b) {
  const rank = (note) => LEVELS.indexOf(LEVELS.includes(note.level) ? note.level : "");
  return rank(a) - rank(b);
}

/** The notes that this one replaced, itself, and those that replaced it, oldest first. */
function supersessionChain(note) {
  const walk = (next) => {
    const found = new Set([note]);
    for (const member of found) next(member).forEach((other) => found.add(other));
    return [...found].slice(1);
  };
  const earlier = walk((member) => [...related(member.names, "supersedes"), ...member.predecessors]);
  const later = walk((member) => [...related(member.namedBy, "supersedes"), member.successor ?? member]);
  return unique([...earlier.reverse(), note, ...later]);
}

/** What took a note's place in the end, however often that was replaced in its turn. */
function lastSuccessor(note) {
  const line = new Set([note]);
  for (const member of line) if (member.successor) line.add(member.successor);
  return [...line].slice(1).at(-1);
}
