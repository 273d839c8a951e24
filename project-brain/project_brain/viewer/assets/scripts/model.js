// The snapshot that snapshot.py wrote, with its notes tied to each other.

const brain = JSON.parse(byId("data").textContent);
const notes = brain.notes; // Newest first. The data names a note by its place in this list.
const notesByName = new Map();

for (const note of notes) {
  Object.assign(note, { backlinks: [], namedBy: [], rivals: [], sureRivals: [], breaches: [] });
  note.title = withoutTicks(note.title);
  note.address = notesByName.has(note.id) ? note.path : note.id; // A copied record shares its id.
  notesByName.set(note.address, note).set(note.path, note);
}
for (const note of notes) {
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
for (const blocker of brain.blockers) blocker.note = notes[blocker.note];
for (const file of brain.files) file.notes = file.notes.map((at) => notes[at]);

const filesByPath = new Map(brain.files.map((file) => [file.path, file]));
const pictures = new Map(Object.entries(brain.pictures));
const WORK_TYPES = ["task", "bug", "question", "plan", "drift", "audit"];
const LEVELS = ["critical", "error", "high", "medium", "warn", "", "low", "suggest", "info"];

const isStale = (citation) => citation.concern === "high";
const isListed = (note) => note.type !== "update"; // An update shows on the note that it names.
const ofType = (...types) => notes.filter((note) => types.includes(note.type));
const related = (ties, relation) => ties.filter((t) => t.relation === relation).map((t) => t.note);
const disputesOf = (note) => related(note.namedBy, "target").filter((n) => n.type === "audit" && n.live);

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
  const earlier = walk((member) => related(member.names, "supersedes"));
  const later = walk((member) => related(member.namedBy, "supersedes"));
  return unique([...earlier.reverse(), note, ...later]);
}
