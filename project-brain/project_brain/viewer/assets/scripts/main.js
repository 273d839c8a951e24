// Draw the view that the address names, and listen to the keyboard.

const VIEWS = new Map([
  ["overview", overviewView],
  ["notes", notesView],
  ["timeline", timelineView],
  ["code", codeView],
  ["graph", graphView],
  ["work", workView],
  ["rules", rulesView],
]);
const THEME_KEY = "project-brain-theme";
const [main, searchBox] = [byId("main"), byId("search")];
let openNote = null; // The Notes and Graph tabs both lead back to it.

function draw() {
  const route = currentRoute();
  const view = VIEWS.has(route.view) ? route.view : "overview";
  const followsNote = (name) => name === "notes" || name === "graph";
  const note = followsNote(view) ? notesByName.get(route.subject) : null;
  openNote = note ?? openNote;
  const tabHref = (name) => hrefTo(name, followsNote(name) && name !== view ? openNote?.address : "");
  put(byId("tabs"), [...VIEWS.keys()].map((name) =>
    h("a", { href: tabHref(name), "aria-current": name === view && "page" }, capital(name))));

  const content = VIEWS.get(view)(route);
  if (content !== main.firstChild) put(main, content);
  if (document.activeElement === document.body) main.focus({ preventScroll: true });
  main.scrollTop = 0;
  const place = history.state;
  if (place?.scrolled) queueMicrotask(() => returnToPlace(place)); // After the view's own scrolling.
  if (searchBox.value !== (route.params.q ?? "")) searchBox.value = route.params.q ?? "";
  document.title = `${note?.title ?? capital(view)} · ${brain.project}`;
}

function search() {
  const { view, subject, params } = currentRoute();
  const filters = view === "notes" && !params.once ? params : {};
  // A whole query is one step of history, not one for each letter.
  const replace = view === "notes" && !subject && Boolean(params.q);
  go(hrefTo("notes", "", { ...filters, at: "", q: searchBox.value }), { replace });
}

function moveFocus(step) {
  const items = [...main.querySelectorAll("[data-item]")].filter((item) => item.offsetParent);
  const from = items.indexOf(document.activeElement);
  const at = from >= 0 ? from : items.findIndex((item) => item.ariaCurrent);
  items[Math.max(0, Math.min(items.length - 1, at + step))]?.focus();
}

function focusNextCommand() {
  const buttons = allOf("main .copy").filter((button) => button.checkVisibility());
  buttons[(buttons.indexOf(document.activeElement) + 1) % buttons.length]?.focus();
}

/** Storage can be forbidden, as in a sandboxed frame; the choice then lasts as long as the page. */
function withStorage(use) {
  try {
    return use(localStorage);
  } catch {
    return null;
  }
}

function switchTheme() {
  const root = document.documentElement;
  const preferred = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  root.dataset.theme = (root.dataset.theme || preferred) === "dark" ? "light" : "dark";
  withStorage((storage) => storage.setItem(THEME_KEY, root.dataset.theme));
}

const SEARCH_KEYS = new Map([
  ["Escape", () => main.focus()],
  ["ArrowDown", () => moveFocus(1)],
  ["Enter", () => main.querySelector(".results [data-item]")?.click()],
]);
const ITEM_KEYS = new Map([["ArrowDown", () => moveFocus(1)], ["ArrowUp", () => moveFocus(-1)]]);
const PAGE_KEYS = new Map([
  ["/", () => { searchBox.focus(); searchBox.select(); }],
  ["j", () => moveFocus(1)],
  ["k", () => moveFocus(-1)],
  ["c", focusNextCommand],
  ["t", switchTheme],
  ["?", () => byId("keys").showModal()],
  ...[...VIEWS.keys()].map((_, at) => [String(at + 1), () => byId("tabs").children[at].click()]),
]);

function onKey(event) {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  if (target.closest("select, dialog")) return;
  const action = target === searchBox
    ? SEARCH_KEYS.get(key)
    : (target.matches("[data-item]") && ITEM_KEYS.get(key)) || PAGE_KEYS.get(key);
  if (!action) return;
  event.preventDefault();
  action();
}

put(byId("project"), brain.project);
document.documentElement.dataset.theme = withStorage((storage) => storage.getItem(THEME_KEY)) ?? "";
byId("theme").addEventListener("click", switchTheme);
byId("show-keys").addEventListener("click", PAGE_KEYS.get("?"));
searchBox.addEventListener("input", search);
addEventListener("click", rememberPlace, { capture: true }); // Before any link is followed.
addEventListener("keydown", onKey);
addEventListener("hashchange", draw);
NARROW.addEventListener("change", draw);
draw();
