// Search as you type: every word must occur in some form, and a title counts for more than a body.

const SNIPPET_BEFORE = 40;
const SNIPPET_LENGTH = 130;
const MOST_TERMS = 12;
const REMEMBERED_TERMS = 100;
const CLOSED_WEIGHT = 0.6;
const OTHER_FORM_WEIGHT = 0.8;
const SHORT_FORM = 5;
const knownScores = new Map();
const wordForms = new Map(Object.entries(brain.words.forms));
const foldedLetters = new Map([["“", '"'], ["”", '"'], ["‘", "'"], ["’", "'"]]);
// What parts words in a sentence, and what clings to them. `c++`, `.env` and `--force` stay whole.
const BETWEEN_WORDS = /[,;?!…—–，。？！、]+|(?<=\p{L})-(?=\p{L})/u;
const AROUND_A_WORD = /^[([{<'`*«„¿¡]+|(?:'s)?[)\]}>'`*».:(]*$/g;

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
  // An update is not listed, so what it says is found on the note that it names.
  const steps = ["blocked", "next"].flatMap((key) => fieldOf(note, key));
  note.text = [note.body, ...steps, ...updatesOf(note).map((update) => update.body)].join("\n");
  note.folded = {
    title: fold(note.title),
    header: fold(header.flat(2).join("\n")),
    body: fold(note.text),
  };
}

/** Words, and phrases in double quotes. Each has its `text`, and a `pattern` if it has other forms. */
function termsOf(query = "") {
  const found = [...fold(query.normalize()).matchAll(/"([^"]+)"?|[^\s"]+/g)];
  const bare = found.flatMap(([typed, phrase]) => (phrase ? [[typed, phrase]]
    : typed.split(BETWEEN_WORDS).map((word) => word.replace(AROUND_A_WORD, "")).filter(Boolean).map((word) => [word, word])));
  // Punctuation that stands alone, such as `?.`, is what was asked for.
  const terms = new Map(bare.length ? bare : found.map(([typed]) => [typed, typed]));
  return [...terms].slice(0, MOST_TERMS).map(([typed, text]) => ({ text, pattern: otherForms(typed) }));
}

/** Matches the notes' other forms of a word, such as "sorted" for "sorting". */
function otherForms(word) {
  const forms = /^[a-z]{2,}$/.test(word) ? wordForms.get(stemOf(word)) ?? [] : [];
  // A short form is inside too many other words: "ran" is in "branch".
  const patterns = forms.filter((form) => !form.includes(word)).sort((a, b) => b.length - a.length)
    .map((form) => (form.length < SHORT_FORM ? `${form}(?![a-z])(?<![a-z]${form})` : form));
  return patterns.length ? new RegExp(patterns.join("|")) : null;
}

function scoreOf({ title, header, body }, placeIn) {
  const at = placeIn(title);
  if (at >= 0) return at === 0 ? 9 : title[at - 1] === " " ? 8 : 4;
  return placeIn(header) >= 0 ? 2 : Number(placeIn(body) >= 0);
}

/** Each note's score, remembered under `key`. With `before`, only those that scored there are read. */
function scored(key, placeIn, before) {
  if (!knownScores.has(key)) {
    if (knownScores.size === REMEMBERED_TERMS) knownScores.delete(knownScores.keys().next().value);
    const scores = new Uint8Array(notes.length);
    notes.forEach((note, at) => {
      if (!before || before[at]) scores[at] = scoreOf(note.folded, placeIn);
    });
    knownScores.set(key, scores);
  }
  return knownScores.get(key);
}

/** The word as typed beats another form of it. Only a note that had its beginning can have the rest. */
function scoresFor({ text, pattern }) {
  const exact = scored(text, (folded) => folded.indexOf(text), knownScores.get(text.slice(0, -1)));
  if (!pattern) return exact;
  const other = scored(`"${pattern.source}`, (folded) => folded.search(pattern));
  return Float32Array.from(exact, (score, at) => Math.max(score, other[at] * OTHER_FORM_WEIGHT));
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
  const longestFirst = terms.filter((term) => !/^[a-z]$/.test(term.text)).sort((a, b) => b.text.length - a.text.length);
  if (!longestFirst.length) return text;
  const pattern = longestFirst
    .flatMap((term) => [term.text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"), term.pattern?.source ?? []]).flat()
    .join("|");
  const pieces = [];
  let at = 0;
  for (const { index, 0: match } of fold(text).matchAll(new RegExp(pattern, "g"))) {
    pieces.push(text.slice(at, index), h("mark", text.slice(index, (at = index + match.length))));
  }
  return [...pieces, text.slice(at)];
}

/** The passage around the first match in the body, or else the note's summary. */
function snippet(note, terms) {
  const start = withTitles(note.body.trim()) === note.title ? note.body.length : 0;
  const [whole, body] = [note.text.slice(start), note.folded.body.slice(start)];
  const at = terms.flatMap(({ text, pattern }) => [body.indexOf(text), pattern ? body.search(pattern) : -1])
    .find((place) => place >= 0);
  if (at === undefined) {
    const summary = plainWords(note.summary);
    return repeatsTitle(summary, note) ? "" : summary.slice(0, 2 * SNIPPET_LENGTH);
  }
  const from = Math.max(0, at - SNIPPET_BEFORE);
  const lead = whole.slice(from, at);
  const words = (from ? `…${lead.replace(/^\S*\s/, "")}` : lead) + whole.substr(at, SNIPPET_LENGTH);
  return highlight(plainWords(words) + (at + SNIPPET_LENGTH < whole.length ? "…" : ""), terms);
}
