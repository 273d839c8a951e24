// Search as you type: every word must occur, and a title counts for more than a body.

const SNIPPET_BEFORE = 40;
const SNIPPET_LENGTH = 180;
const MOST_TERMS = 12;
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

function scoreOf({ title, header, body }, terms) {
  let total = 0;
  for (const term of terms) {
    const at = title.indexOf(term);
    if (at >= 0) total += at === 0 || title[at - 1] === " " ? 8 : 4;
    else if (header.includes(term)) total += 2;
    else if (body.includes(term)) total += 1;
    else return 0;
  }
  return total;
}

function rank(candidates, terms) {
  if (!terms.length) return candidates;
  return candidates
    .map((note) => ({ note, score: scoreOf(note.folded, terms) * (note.live ? 1 : 0.6) }))
    .filter((hit) => hit.score)
    .sort((a, b) => b.score - a.score)
    .map((hit) => hit.note);
}

function highlight(text, terms) {
  if (!terms.length) return text;
  const longestFirst = [...terms].sort((a, b) => b.length - a.length);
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
  const at = terms.map((term) => note.folded.body.indexOf(term)).find((place) => place >= 0);
  if (at === undefined) return note.summary === note.title ? "" : plainWords(note.summary);
  const from = Math.max(0, at - SNIPPET_BEFORE);
  const lead = note.body.slice(from, at);
  const words = (from ? `…${lead.replace(/^\S*\s/, "")}` : lead) + note.body.substr(at, SNIPPET_LENGTH);
  return highlight(plainWords(words), terms);
}
