// Markdown's blocks, with GitHub's tables and task lists and Obsidian's callouts.
// A reader gives the number of lines that it took, and a function that draws them once every
// reference definition is known.

const FENCE = /^( {0,3})(`{3,}(?=[^`]*$)|~{3,})/;
const HEADING = /^ {0,3}(#{1,6})(?:[ \t](.*))?$/;
const UNDERLINE = /^ {0,3}(?:(=+)|-+)[ \t]*$/;
const RULE = /^ {0,3}([-*_])[ \t]*\1[ \t]*\1(?:\1|[ \t])*$/;
const QUOTE = /^ {0,3}> ?/;
const ITEM = /^( {0,3})(?:([-+*])|(\d{1,9})([.)]))(?: {1,4}(?=\S)|[ \t]|$)/;
const TASK = /^\[([ xX])\] /;
const CALLOUT = /^\[!([\w-]+)\]([-+]?)(.*)/;
const DEFINITION = new RegExp(
  String.raw`^ {0,3}\[(?!\^)([^[\]]{1,200})\]:[ \t]*(?=\S)${DESTINATION}${LINK_TITLE}[ \t]*$`);
const CALLOUT_TONES = {
  good: ["tip", "hint", "success", "check", "done"],
  warn: ["warning", "attention", "important", "question"],
  bad: ["caution", "danger", "error", "failure", "bug"],
};

const isBlank = (line) => !line.trim();
const indentOf = (line) => line.search(/[^ ]|$/);
const expandTabs = (line) =>
  line.replace(/^[ \t]+/, (space) => space.replace(/ {0,3}\t| {4}/g, "    "));

function markdown(text, links = []) {
  const context = { links, definitions: new Map() };
  const lines = text.replace(/\n$/, "").split("\n").map(expandTabs);
  return h("div.prose", drawBlocks(readBlocks(lines, context, 0)));
}

const drawBlocks = (blocks, isTight) => blocks.map((block) => block(isTight));

function readBlocks(lines, context, depth) {
  const readers = depth < DEEPEST ? BLOCK_READERS : [readParagraph];
  const blocks = [];
  for (let at = 0; at < lines.length; ) {
    if (isBlank(lines[at])) {
      at++;
      continue;
    }
    if (blocks.length && isBlank(lines[at - 1])) blocks.isSpaced = true;
    for (const read of readers) {
      const [taken, block] = read(lines, at, context, depth) ?? [];
      if (!taken) continue;
      blocks.push(block);
      at += taken;
      break;
    }
  }
  return blocks;
}

/** The first line from `at` that fails the test. */
function endOf(lines, at, test) {
  while (at < lines.length && test(lines[at], at)) at++;
  return at;
}

function interruptsParagraph(line) {
  const item = ITEM.exec(line);
  const startsList = item && !isBlank(line.slice(item[0].length)) && Number(item[3] ?? 1) === 1;
  return isBlank(line) || startsList || [FENCE, HEADING, RULE, QUOTE].some((p) => p.test(line));
}

/** A paragraph in a quote or a list may run on without the marker or the indent. */
const runsOn = (previous, line) =>
  ![FENCE, HEADING, RULE].some((pattern) => pattern.test(previous)) &&
  !isBlank(previous) && !interruptsParagraph(line) && !ITEM.test(line);

const codeBlock = (lines) => () => h("pre", h("code", lines.join("\n")));

function readIndentedCode(lines, at) {
  if (indentOf(lines[at]) < 4) return null;
  let end = endOf(lines, at, (line) => isBlank(line) || indentOf(line) >= 4);
  while (isBlank(lines[end - 1])) end--;
  return [end - at, codeBlock(lines.slice(at, end).map((line) => line.slice(4)))];
}

function readFence(lines, at) {
  const [, indent, fence] = FENCE.exec(lines[at]) ?? [];
  if (!fence) return null;
  const closing = new RegExp(`^ {0,3}${fence[0]}{${fence.length},}\\s*$`);
  const end = endOf(lines, at + 1, (line) => !closing.test(line));
  const unindent = (line) => line.slice(Math.min(indent.length, indentOf(line)));
  return [end + 1 - at, codeBlock(lines.slice(at + 1, end).map(unindent))];
}

function readHeading(lines, at, context) {
  const [, hashes, title = ""] = HEADING.exec(lines[at]) ?? [];
  const words = title.trim().replace(/(?:^|\s)#+$/, "").trim();
  return hashes && [1, () => h(`h${hashes.length}`, inline(words, context))];
}

const readRule = (lines, at) => (RULE.test(lines[at]) ? [1, () => h("hr")] : null);

function readDefinition(lines, at, { definitions }) {
  const [, label, bracketed, bare] = DEFINITION.exec(lines[at]) ?? [];
  if (!label) return null;
  if (!definitions.has(labelKey(label))) definitions.set(labelKey(label), bracketed ?? bare);
  return [1, () => null];
}

function readQuote(lines, at, context, depth) {
  if (!QUOTE.test(lines[at])) return null;
  const unquote = (line) => expandTabs(line.replace(QUOTE, ""));
  const end = endOf(lines, at, (line, n) => QUOTE.test(line) || runsOn(unquote(lines[n - 1]), line));
  const inside = lines.slice(at, end).map(unquote);
  const marker = CALLOUT.exec(inside[0]);
  const blocks = readBlocks(inside.slice(marker ? 1 : 0), context, depth + 1);
  const drawQuote = () => h("blockquote", drawBlocks(blocks));
  return [end - at, marker ? () => callout(marker, blocks, context) : drawQuote];
}

function callout([, type, fold, title], blocks, context) {
  const name = type.toLowerCase();
  const tone = Object.keys(CALLOUT_TONES).find((key) => CALLOUT_TONES[key].includes(name)) ?? "info";
  const heading = inline(title.trim() || capital(name), context);
  return fold
    ? h(`details.callout.${tone}`, { open: fold === "+" }, h("summary", heading), drawBlocks(blocks))
    : h(`aside.callout.${tone}`, h("strong", heading), drawBlocks(blocks));
}

function readList(lines, start, context, depth) {
  const first = ITEM.exec(lines[start]);
  if (!first) return null;
  const isSibling = (line = "") => {
    const marker = ITEM.exec(line);
    return marker && marker[2] === first[2] && marker[4] === first[4] && !RULE.test(line);
  };
  const items = [];
  let [end, next, isTight] = [start, start, true];
  while (isSibling(lines[next])) {
    const item = readItem(lines, next, context, depth);
    isTight &&= next === end && !item.blocks.isSpaced;
    items.push(item);
    end = item.end;
    next = endOf(lines, end, isBlank);
  }
  const drawItem = ({ task, blocks }) =>
    h(task ? "li.task" : "li",
      task && h("input", { type: "checkbox", disabled: true, checked: task[1] !== " " }),
      drawBlocks(blocks, isTight));
  return [end - start, () => h(first[2] ? "ul" : "ol", { start: first[3] }, items.map(drawItem))];
}

function readItem(lines, at, context, depth) {
  const [marker] = ITEM.exec(lines[at]);
  const width = Math.max(marker.length, marker.trimEnd().length + 1);
  let end = endOf(lines, at + 1, (line, n) =>
    isBlank(line) || indentOf(line) >= width || runsOn(lines[n - 1].trim(), line));
  while (isBlank(lines[end - 1])) end--;
  const opening = lines[at].slice(width);
  const task = TASK.exec(opening);
  const rest = lines.slice(at + 1, end).map((line) => line.slice(indentOf(line) >= width ? width : 0));
  return { end, task, blocks: readBlocks([opening.replace(TASK, ""), ...rest], context, depth + 1) };
}

const cellsOf = (row) =>
  row.trim().replace(/^\||(?<!\\)\|$/g, "").split(/(?<!\\)\|/)
    .map((cell) => cell.trim().replaceAll("\\|", "|"));

function startsTable(lines, at) {
  if (!lines[at + 1]?.includes("|")) return false;
  const rules = cellsOf(lines[at + 1]);
  return rules.every((rule) => /^:?-+:?$/.test(rule)) && rules.length === cellsOf(lines[at]).length;
}

function readTable(lines, at, context) {
  if (!startsTable(lines, at)) return null;
  const end = endOf(lines, at + 2, (line) => !interruptsParagraph(line));
  const alignments = cellsOf(lines[at + 1]).map((rule) =>
    rule.endsWith(":") ? (rule.startsWith(":") ? "center" : "right") : "left");
  const drawRow = (tag, cells) =>
    h("tr", alignments.map((textAlign, column) =>
      h(tag, { style: { textAlign } }, inline(cells[column] ?? "", context))));
  const drawTable = () =>
    h("div.scroll", h("table",
      h("thead", drawRow("th", cellsOf(lines[at]))),
      h("tbody", lines.slice(at + 2, end).map((line) => drawRow("td", cellsOf(line))))));
  return [end - at, drawTable];
}

function readParagraph(lines, at, context) {
  const end = endOf(lines, at + 1, (line, n) =>
    !interruptsParagraph(line) && !UNDERLINE.test(line) && !startsTable(lines, n));
  const text = lines.slice(at, end).map((line) => line.trimStart()).join("\n").trimEnd();
  const underline = UNDERLINE.exec(lines[end] ?? "");
  if (underline) return [end + 1 - at, () => h(underline[1] ? "h1" : "h2", inline(text, context))];
  return [end - at, (isTight) => (isTight ? inline(text, context) : h("p", inline(text, context)))];
}

const BLOCK_READERS = [
  readIndentedCode, readFence, readHeading, readRule, readQuote, readList, readDefinition,
  readTable, readParagraph,
];
