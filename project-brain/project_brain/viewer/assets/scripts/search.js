// Search as you type: every word must occur, and a title counts for more than a body.

const SNIPPET_BEFORE = 40;
const SNIPPET_LENGTH = 130;
const MOST_TERMS = 12;
const REMEMBERED_TERMS = 100;
const CLOSED_WEIGHT = 0.6;
const knownScores = new Map();
const foldedLetters = new Map();

/** Without case or accents, and of the same length, so that a match's place holds in the original. */
function fold(text) {
  return text.replace(/[^\0-\x7f]/g, (letter) => {
    if (!foldedLetters.has(letter)) {
      const bare = letter.normalize("NFD").replace(/[\u0300-\u036f]/g, "");
      foldedLetters.set(letter, bare.length === 1 ? bare : letter);
    }
    return foldedLetters.get(letter);
  }).toLowerCase();
}

for (const note of notes) {
  const cited = note.citations.map((citation) => citation.cite);
  const header = [note.id, note.path, note.tags, cited, note.fields.map(([, values]) => values)];
  note.folded = {
    title: fold(note.title),
    header: fold(header.flat(2).join("\n")),
    body: fold(note.body),
  };
}

/** Words, and phrases in double quotes. */
function termsOf(query = "") {
  const found = [...fold(query.normalize()).matchAll(/"([^"]+)"?|[^\s"]+/g)];
  return unique(found.map((match) => match[1] ?? match[0])).slice(0, MOST_TERMS);
}

function scoreOf({ title, header, body }, term) {
  const at = title.indexOf(term);
  if (at >= 0) return at === 0 ? 9 : title[at - 1] === " " ? 8 : 4;
  return header.includes(term) ? 2 : Number(body.includes(term));
}

/** Each note's score for a term. Only a note that had the term's beginning can have the rest. */
function scoresFor(term) {
  if (!knownScores.has(term)) {
    if (knownScores.size === REMEMBERED_TERMS) knownScores.delete(knownScores.keys().next().value);
    const before = knownScores.get(term.slice(0, -1));
    const scores = new Uint8Array(notes.length);
    notes.forEach((note, at) => {
      if (!before || before[at]) scores[at] = scoreOf(note.folded, term);
    });
    knownScores.set(term, scores);
  }
  return knownScores.get(term);
}

/** The notes that have every term, best first, or all of them if there is none. */
function rank(terms) {
  const columns = terms.map(scoresFor);
  const hits = [];
  notes.forEach((note, at) => {
    if (!columns.every((scores) => scores[at])) return;
    hits.push({ note, score: sum(columns, (scores) => scores[at]) * (note.live ? 1 : CLOSED_WEIGHT) });
  });
  return hits.sort((a, b) => b.score - a.score).map((hit) => hit.note);
}

function highlight(text, terms) {
  // A lone letter is everywhere, and marking it tells nobody anything.
  const longestFirst = terms.filter((term) => !/^[a-z]$/.test(term)).sort((a, b) => b.length - a.length);
  if (!longestFirst.length) return text;
  const pattern = longestFirst.map((term) => term.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")).join("|");
  const pieces = [];
  let at = 0;
  for (const { index, 0: match } of fold(text).matchAll(new RegExp(pattern, "g"))) {
    pieces.push(text.slice(at, index), h("mark", text.slice(index, (at = index + match.length))));
  }
  return [...pieces, text.slice(at)];
}

/** The passage around the first match in the body, or else the note's summary. */
function snippet(note, terms) {
  if (note.body.trim() === note.title) return "";
  const at = terms.map((term) => note.folded.body.indexOf(term)).find((place) => place >= 0);
  if (at === undefined) {
    const summary = plainWords(note.summary);
    return repeatsTitle(summary, note) ? "" : summary.slice(0, 2 * SNIPPET_LENGTH);
  }
  const from = Math.max(0, at - SNIPPET_BEFORE);
  const lead = note.body.slice(from, at);
  const words = (from ? `…${lead.replace(/^\S*\s/, "")}` : lead) + note.body.substr(at, SNIPPET_LENGTH);
  return highlight(plainWords(words) + (at + SNIPPET_LENGTH < note.body.length ? "…" : ""), terms);
}
