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

const dateFormat = (parts) => new Intl.DateTimeFormat("en-GB", { timeZone: "UTC", ...parts });
const DAY = dateFormat({ day: "numeric", month: "short" });
const DAY_AND_YEAR = dateFormat({ day: "numeric", month: "short", year: "numeric" });

/** In UTC, as in the notes' names. The year is given unless it is the page's own. */
function day(moment) {
  const date = new Date(moment);
  if (Number.isNaN(date.getTime())) return "";
  return (moment.slice(0, 4) === brain.generated.slice(0, 4) ? DAY : DAY_AND_YEAR).format(date);
}

function unescapeUrl(text) {
  try {
    return decodeURIComponent(text);
  } catch {
    return text; // A stray percent sign.
  }
}
