// A word's stem, as search/stemmer.py and search/english.py give it. A test holds them together.

const USUAL_FORMS = new Map(Object.entries(brain.words.usual));
const STEM_EXCEPTIONS = new Map(Object.entries(brain.words.exceptions));
const NOT_INFLECTED = /^(?:inning|outing|canning|herring|earring|proceed|exceed|succeed)$/;
const VOWEL = /[aeiouy]/;
const SHORT_ENDING = /^[aeiouy][^aeiouy]$|[^aeiouy][aeiouy][^aeiouywxY]$/;
const ONLY_AFTER = { ogi: "l", li: "cdeghkmnrt", ion: "st" };
const RESIDUES = "ement ance ence able ible ment ant ent ism ate iti ous ive ize ion al er ic";
const SUFFIX_STEPS = [
  {
    ization: "ize", ational: "ate", fulness: "ful", ousness: "ous", iveness: "ive", tional: "tion",
    biliti: "ble", lessli: "less", entli: "ent", ation: "ate", alism: "al", aliti: "al", ousli: "ous",
    iviti: "ive", fulli: "ful", enci: "ence", anci: "ance", abli: "able", izer: "ize", ator: "ate",
    alli: "al", bli: "ble", ogi: "og", li: "",
  },
  {
    ational: "ate", tional: "tion", alize: "al", icate: "ic", iciti: "ic", ative: "", ical: "ic",
    ness: "", ful: "",
  },
  Object.fromEntries(RESIDUES.split(" ").map((suffix) => [suffix, ""])),
];

function usualForm(word) {
  const [, root, ending] = /^(.*)is(e|ed|es|ing|er|ers|ation|ations)$/.exec(word) ?? [];
  if (root === undefined) return USUAL_FORMS.get(word) ?? word;
  return root.length > 4 ? `${root}iz${ending}` : word;
}

function stemOf(typed) {
  let word = usualForm(typed);
  if (word.length < 3 || STEM_EXCEPTIONS.has(word)) return STEM_EXCEPTIONS.get(word) ?? word;
  word = word.replace(/^y/, "Y").replace(/([aeiouy])y/g, "$1Y");
  const first = /^(?:gener|arsen|commun)/.exec(word)?.[0].length ?? regionAfter(word, 0);
  const second = regionAfter(word, first);
  word = singular(word);
  if (NOT_INFLECTED.test(word)) return word;
  word = uninflected(word, first).replace(/(?<=.[^aeiouy])[yY]$/, "i");
  SUFFIX_STEPS.forEach((table, step) => {
    const suffix = Object.keys(table).find((ending) => word.endsWith(ending));
    if (!suffix) return;
    const start = word.length - suffix.length;
    const region = step === 2 || suffix === "ative" ? second : first;
    if (start >= region && (ONLY_AFTER[suffix] ?? word).includes(word[start - 1])) {
      word = word.slice(0, start) + table[suffix];
    }
  });
  const [last, rest] = [word.length - 1, word.slice(0, -1)];
  const dropsLast = word.endsWith("e")
    ? last >= second || (last >= first && !SHORT_ENDING.test(rest))
    : word.endsWith("ll") && last >= second;
  return (dropsLast ? rest : word).replaceAll("Y", "y");
}

/** Just past the first consonant that follows a vowel. */
function regionAfter(word, start) {
  const at = word.slice(start).search(/[aeiouy][^aeiouy]/);
  return at < 0 ? word.length : start + at + 2;
}

function singular(word) {
  if (/ie[ds]$/.test(word)) return word.slice(0, word.length > 4 ? -2 : -1);
  if (/(?:us|ss|[^s])$/.test(word)) return word;
  if (word.endsWith("sses")) return word.slice(0, -2);
  return VOWEL.test(word.slice(0, -2)) ? word.slice(0, -1) : word;
}

function uninflected(word, first) {
  const eed = word.search(/eed(?:ly)?$/);
  if (eed >= 0) return eed >= first ? word.slice(0, eed + 2) : word;
  const base = word.replace(/(?:ing|ed)(?:ly)?$/, "");
  if (base === word || !VOWEL.test(base)) return word;
  if (/([bdfgmnprt])\1$/.test(base)) return base.slice(0, -1);
  const lostAnE = /(?:at|bl|iz)$/.test(base) || (base.length <= first && SHORT_ENDING.test(base));
  return lostAnE ? `${base}e` : base;
}
