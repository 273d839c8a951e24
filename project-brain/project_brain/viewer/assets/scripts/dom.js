// Every node is built here, and strings only ever become text nodes: nothing is parsed as HTML.

/** `h("a.row", {href}, child, …)`. The attributes are optional; empty children are skipped. */
function h(selector, ...contents) {
  const [tag, ...classes] = selector.split(".");
  return fill(document.createElement(tag), classes, contents);
}

function svg(selector, ...contents) {
  const [tag, ...classes] = selector.split(".");
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), classes, contents);
}

function fill(element, classes, contents) {
  element.classList.add(...classes.filter(Boolean));
  const attributes = contents[0]?.constructor === Object ? contents.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (name === "style") Object.assign(element.style, value);
    else if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) element.setAttribute(name, value);
  }
  return put(element, contents);
}

/** Replace an element's children. */
function put(element, ...children) {
  element.replaceChildren();
  for (const child of children.flat(Infinity)) {
    if (child || child === 0) element.append(child);
  }
  return element;
}

const NARROW = matchMedia("(max-width: 860px)"); // As in the style sheets.

const byId = (id) => document.getElementById(id);
const px = (length) => `${length}px`;
const number = (count) => count.toLocaleString("en");
const plural = (count, noun, nouns = `${noun}s`) => `${number(count)} ${count === 1 ? noun : nouns}`;
const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);
const withoutTicks = (title) => title.replace(/`([^`]+)`/g, "$1");
const baseName = (path) => path.slice(path.lastIndexOf("/", path.length - 2) + 1);
const sum = (items, measure) => items.reduce((total, item) => total + measure(item), 0);
const unique = (items) => [...new Set(items)];

function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(item);
  }
  return groups;
}

const dateFormat = (parts) => new Intl.DateTimeFormat("en-GB", parts);
const TIME = dateFormat({ hour: "2-digit", minute: "2-digit" });
const DAY = dateFormat({ day: "numeric", month: "short" });
const DAY_AND_YEAR = dateFormat({ day: "numeric", month: "short", year: "numeric" });

/** The reader's own day. The year is given unless it is the page's own. */
function day(moment) {
  // A date that was written with no time is kept as midnight, and is the same day everywhere.
  const date = new Date(/T00:00:00Z$/.test(moment) ? moment.slice(0, -1) : moment);
  if (Number.isNaN(date.getTime())) return "";
  const isThisYear = date.getFullYear() === new Date(brain.generated).getFullYear();
  return (isThisYear ? DAY : DAY_AND_YEAR).format(date);
}

function unescapeUrl(text) {
  try {
    return decodeURIComponent(text);
  } catch {
    return text; // A stray percent sign.
  }
}
