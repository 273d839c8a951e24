// The inside of a paragraph: emphasis, code and links. HTML is shown as the text that it is.

const INLINE_START = /[\\`*_~=![<&]| *\n|\bhttps?:\/\//g;
const ESCAPED = /\\([!-/:-@[-`{-~])/y;
const ENTITY = /&(?:#\d{1,7}|#x[\da-f]{1,6}|[a-z][a-z\d]{1,31});/iy;
const WIKILINK = /(!?)\[\[((?:[^[\]\n]|\[[^[\]\n]*\](?!\](?!\]))){1,500})\]\]/y;
const AUTOLINK = /<([a-z][a-z\d+.-]{1,31}:[^\s<>]*|[^\s<>@\\]{1,64}@[a-z\d.-]+)>/iy;
const BARE_URL = /https?:\/\/(?:[^\s<>()]|\([^\s<>()]*\))*(?:[^\s<>().,;:!?'"*_~\]]|\([^\s<>()]*\))/y;
const DESTINATION = String.raw`(?:<([^<>\n]*)>|((?:[^\s()\\]|\\.|\([^\s()]{0,200}\)){0,2000}))`;
const LINK_TITLE = String.raw`(?:\s+(?:"(?:[^"\\]|\\.){0,500}"|'[^']{0,500}'|\([^()]{0,500}\)))?`;
const LINK_TAIL = new RegExp(String.raw`\(\s{0,20}${DESTINATION}${LINK_TITLE}\s{0,20}\)`, "y");
const REFERENCE_TAIL = /\[([^[\]]{0,200})\]/y;
const RUN = /(.)\1*/y;
const PAIRED_TAGS = { "~": "del", "=": "mark" };
const LONGEST_LABEL = 1000;
const DEEPEST = 30; // Deeper nesting stays text, so that no note can exhaust the stack.

function matchAt(pattern, text, at) {
  pattern.lastIndex = at;
  return pattern.exec(text);
}

const labelKey = (label) => label.trim().replace(/\s+/g, " ").toLowerCase();
const unescapeMarkdown = (text) => text.replace(new RegExp(ESCAPED, "g"), "$1");

/** `context` has the note's `links`, its reference `definitions`, and whether we are `inLink`. */
function inline(text, context) {
  const nodes = [];
  const openers = [];
  let at = 0;
  for (let found; (found = matchAt(INLINE_START, text, at)); ) {
    nodes.push(text.slice(at, found.index));
    at = found.index;
    if ("*_~=".includes(found[0])) {
      at += emphasise(text, at, nodes, openers);
    } else {
      const [length, node] = inlineItem(text, at, found[0], context) ?? [found[0].length, found[0]];
      nodes.push(node);
      at += length;
    }
  }
  return [...nodes, text.slice(at)];
}

/** The length and the node of what starts here, if it is more than text. */
function inlineItem(text, at, start, context) {
  let found;
  if (start.endsWith("\n")) return [start.length, start.length > 2 ? h("br") : "\n"];
  if (start === "`") return codeSpan(text, at);
  if (text.startsWith("\\\n", at)) return [2, h("br")];
  if ((found = matchAt(ESCAPED, text, at))) return [2, found[1]];
  if ((found = matchAt(ENTITY, text, at))) return [found[0].length, character(found[0])];
  if (context.inLink) return start === "!" ? markdownLink(text, at, context) : null;
  if ((found = matchAt(WIKILINK, text, at))) return [found[0].length, wikilink(found, context)];
  if ((found = matchAt(BARE_URL, text, at))) return [found[0].length, webLink(found[0], found[0])];
  if ((found = matchAt(AUTOLINK, text, at))) {
    const url = found[1].includes(":") ? found[1] : `mailto:${found[1]}`;
    return [found[0].length, webLink(url, found[1]) ?? found[0]];
  }
  return markdownLink(text, at, context);
}

// ENTITY admits nothing but `&name;`, so this parses no markup.
const character = (entity) =>
  new DOMParser().parseFromString(`.${entity}`, "text/html").body.textContent.slice(1);

function codeSpan(text, at) {
  const [ticks] = matchAt(RUN, text, at);
  const close = matchAt(new RegExp(`(?<!\`)\`{${ticks.length}}(?!\`)`, "g"), text, at + ticks.length);
  if (!close) return [ticks.length, ticks];
  const code = text.slice(at + ticks.length, close.index).replaceAll("\n", " ");
  const isPadded = code.startsWith(" ") && code.endsWith(" ") && code.trim();
  return [close.index + ticks.length - at, h("code", isPadded ? code.slice(1, -1) : code)];
}

/** CommonMark's rules for a run of marks: it closes what it can, and the rest may open. */
function emphasise(text, at, nodes, openers) {
  const [run, mark] = matchAt(RUN, text, at);
  const { opens, closes } = flanks(mark, text[at - 1] ?? " ", text[at + run.length] ?? " ");
  const pairsWith = (opener) =>
    opener.mark === mark &&
    !((opens || opener.closes) && (opener.size + run.length) % 3 === 0 && run.length % 3);
  const isMarkup = mark in PAIRED_TAGS ? run.length === 2 : run.length <= DEEPEST;
  let left = run.length;
  for (let index; isMarkup && closes && left && (index = openers.findLastIndex(pairsWith)) >= 0; ) {
    const { place } = openers[index];
    const used = Math.min(2, left, nodes[place].length);
    nodes[place] = nodes[place].slice(used);
    nodes.push(h(PAIRED_TAGS[mark] ?? (used === 2 ? "strong" : "em"), nodes.splice(place + 1)));
    openers.length = nodes[place] ? index + 1 : index;
    left -= used;
  }
  if (isMarkup && opens && left) {
    if (openers.length === DEEPEST) openers.shift();
    openers.push({ mark, closes, size: run.length, place: nodes.length });
  }
  nodes.push(mark.repeat(left));
  return run.length;
}

function flanks(mark, before, after) {
  const isSpace = (c) => /\s/.test(c);
  const isPunctuation = (c) => /[\p{P}\p{S}]/u.test(c);
  const faces = (inner, outer) =>
    !isSpace(inner) && (!isPunctuation(inner) || isSpace(outer) || isPunctuation(outer));
  const [left, right] = [faces(after, before), faces(before, after)];
  if (mark === "*") return { opens: left, closes: right };
  return {
    opens: left && (!right || isPunctuation(before)),
    closes: right && (!left || isPunctuation(after)),
  };
}

function markdownLink(text, at, context) {
  const isImage = text[at] === "!";
  const open = at + isImage;
  const close = text[open] === "[" ? closingBracket(text, open) : -1;
  if (close < 0 || (isImage && context.inImage)) return null;
  const label = text.slice(open + 1, close);
  const direct = matchAt(LINK_TAIL, text, close + 1);
  const tail = direct ?? matchAt(REFERENCE_TAIL, text, close + 1);
  const url = direct ? direct[1] ?? direct[2] : context.definitions.get(labelKey(tail?.[1] || label));
  if (url === undefined) return null;
  const end = close + 1 + (tail?.[0].length ?? 0);
  const words = inline(label, { ...context, inLink: true, inImage: isImage });
  return [end - at, linkTo(unescapeMarkdown(url), words, isImage, context) ?? text.slice(at, end)];
}

function closingBracket(text, open) {
  const limit = Math.min(text.length, open + LONGEST_LABEL);
  for (let at = open, depth = 0; at < limit; at++) {
    if (text[at] === "\\") at++;
    else if (text[at] === "[") depth++;
    else if (text[at] === "]" && --depth === 0) return at;
  }
  return -1;
}

/** A link out of the page, or null: only the web and mail are allowed. */
function webLink(url, words) {
  if (!/^(?:https?:\/\/|mailto:)/i.test(url)) return null;
  return h("a.external", { href: url, target: "_blank", rel: "noopener noreferrer" }, words);
}

function linkTo(url, words, isImage, context) {
  if (/^(?:[a-z][a-z\d+.-]*:|\/\/)/i.test(url)) {
    // Loading a picture from the web would tell its host who reads the brain.
    const label = isImage ? ["Image: ", words] : words;
    return context.inLink ? h("span", label) : webLink(url, label);
  }
  const [path, anchor = ""] = url.split("#");
  const link = { target: unescapeUrl(path.split("?")[0]), anchor: unescapeUrl(anchor), wiki: false };
  return localLink(link, words, isImage, context);
}

function wikilink([, bang, inner], context) {
  const [destination, ...label] = inner.split(/\\?\|/);
  const [target, ...anchors] = destination.split("#").map((part) => part.trim());
  const link = { target, anchor: anchors.at(-1) ?? "", wiki: true };
  const named = notesByName.get(target)?.title; // An id says nothing to a reader.
  const words = label.join("|") || [named ?? target, ...anchors].filter(Boolean).join(" › ");
  return localLink(link, words, Boolean(bang), context);
}

/** Where a link leads was settled in Python, by the resolver that every command uses. */
function localLink({ target, anchor, wiki }, words, isImage, context) {
  const found = context.links.find((link) => link.target === target && link.wiki === wiki) ?? {};
  const picture = isImage && pictures.get(found.file);
  if (picture) return h("img", { src: picture, alt: h("span", words).textContent });
  if (notes[found.note]) return h("a", { href: noteHref(notes[found.note], { at: anchor }) }, words);
  if (filesByPath.has(found.file)) return h("a", { href: hrefTo("code", found.file) }, words);
  if (found.file) return h("span.attachment", { title: found.file }, words);
  return h("span.broken", { title: `Nothing is called ${target}` }, words);
}
