// Notes: the filtered list, beside the open note.

const ROWS_AT_ONCE = 30;
const FILTERS = {
  type: { any: "Any kind", valuesOf: (note) => [note.type] },
  status: { any: "Any status", valuesOf: (note) => [note.status] },
  tag: { any: "Any tag", valuesOf: (note) => note.tags },
  branch: { any: "Any branch", valuesOf: (note) => [note.branch] },
  code: { any: "Any code", valuesOf: (note) => [note.freshness, note.stale && "stale"] },
};

function matchingNotes(params) {
  const chosen = Object.entries(FILTERS).filter(([name]) => params[name]);
  const passes = (note) =>
    (isListed(note) || params.type === "update") &&
    chosen.every(([name, { valuesOf }]) => valuesOf(note).includes(params[name]));
  return rank(termsOf(params.q)).filter(passes);
}

function filterMenu([name, { any, valuesOf }]) {
  const values = unique(notes.flatMap(valuesOf)).filter(Boolean).sort();
  const onchange = ({ target }) =>
    go(hrefTo("notes", "", { ...currentRoute().params, at: "", once: "", [name]: target.value }));
  return h("select", { name, "aria-label": `Filter by ${name}`, hidden: !values.length, onchange },
    h("option", { value: "" }, any),
    values.map((value) => h("option", { value }, value)));
}

/** Built once and kept, so that the list holds its place while notes are opened. */
const notesPanes = {
  menus: Object.entries(FILTERS).map(filterMenu),
  count: h("p.count", { role: "status" }),
  list: h("div.results"),
  reader: h("div.reader", { tabindex: -1 }),
  listed: null,
};
const notesRoot = h("div.split",
  h("aside.finder", h("div.filters", notesPanes.menus), notesPanes.count, notesPanes.list),
  notesPanes.reader);

function notesView({ subject, params }) {
  const { at, ...filters } = params;
  const listing = hrefTo("notes", "", filters);
  if (notesPanes.listed !== listing) drawList(filters);
  notesPanes.listed = listing;
  notesRoot.classList.toggle("reading", Boolean(subject));

  const note = notesByName.get(subject);
  for (const row of notesPanes.list.querySelectorAll("a")) {
    row.ariaCurrent = note && row.getAttribute("href") === noteHref(note, filters) ? "page" : null;
  }
  put(notesPanes.reader, note ? noteArticle(note, params) : noNoteOpen(subject));
  if (note) queueMicrotask(() => scrollReaderTo(at));
  return notesRoot;
}

/** With the focus, so that PageDown scrolls the note. `j` and `k` still go on from its row. */
function scrollReaderTo(anchor) {
  notesPanes.reader.focus({ preventScroll: true });
  notesPanes.reader.scrollTop = 0;
  notesPanes.list.querySelector("[aria-current]")?.scrollIntoView({ block: "nearest" });
  if (anchor) headingCalled(notesPanes.reader, anchor)?.scrollIntoView();
}

function drawList(filters) {
  const [found, terms] = [matchingNotes(filters), termsOf(filters.q)];
  notesPanes.list.scrollTop = 0;
  const isFiltered = Object.values(filters).some(Boolean);
  for (const menu of notesPanes.menus) {
    menu.value = filters[menu.name] ?? "";
    menu.classList.toggle("chosen", Boolean(menu.value));
  }
  const drawRow = (note) => noteRow(note, {
    href: noteHref(note, filters),
    title: highlight(note.title, terms),
    detail: snippet(note, terms),
  });
  const hidden = terms.length ? matchingNotes({ q: filters.q }).length - found.length : 0;
  put(notesPanes.count, plural(found.length, "note"),
    hidden > 0 && h("a", { href: hrefTo("notes", "", { q: filters.q }) }, `${number(hidden)} more without the filters`),
    isFiltered && h("a", { href: "#/notes" }, "Clear"));
  put(notesPanes.list, found.length ? paged(found, drawRow, ROWS_AT_ONCE) : nothingFound(isFiltered));
}

const nothingFound = (isFiltered) => isFiltered
  ? empty("No notes match", "Try fewer words, or clear the filters.")
  : empty("No notes yet", "Write the first with ", command('add decision "TITLE"'));

const noNoteOpen = (subject) => subject
  ? empty("No such note", `Nothing here is called ${subject}. It may be on another branch, or newer `,
      "than this page: ", h("a", { href: "#/notes" }, "see all notes"), ", or run ", command("view"))
  : empty("Pick a note", "Press ", h("kbd", "/"), " to search, and ", h("kbd", "j"), " or ",
      h("kbd", "k"), " to move through the list.");
