// Code: the repository as a treemap, sized by churn and coloured by what the brain knows.

const COVERAGE = { covered: "Covered", stale: "Stale", inherited: "Folder's note only", unknown: "No note" };
const COVERAGE_TONES = { covered: "good", stale: "warn", inherited: "info", unknown: "plain" };
const WHY_NOT_COVERED = "A note that covers a folder or pattern, or protects a path, does reach an agent. " +
  "But it cannot go stale with any one file, so the health score does not count it.";
const QUIET_FILE_SIZE = 0.3; // A file with no recent commit still gets a tile.
const FOLDER_HEADING = 20;
const SMALLEST_OPEN_FOLDER = 56;

const sizeOf = (file) => file.commits || QUIET_FILE_SIZE;
const filesUnder = (folder) => brain.files.filter((file) => file.path.startsWith(folder));

function codeView({ subject, params }) {
  const heading = pageHeading("Code",
    "The larger a file, the more often it has changed lately. Its colour is what the brain knows of it.",
    h("ul.legend", Object.entries(COVERAGE).map(([state, label]) =>
      h("li", h(`i.swatch.${state}`), label,
        h("span.muted", number(brain.files.filter((file) => file.state === state).length))))));
  if (!brain.files.length) {
    return h("div.page", heading, empty("No code yet", "Add some files, then run ", command("view")));
  }
  const file = filesByPath.get(subject);
  const wanted = file ? params.in ?? "" : subject;
  const folder = wanted.endsWith("/") && filesUnder(wanted).length ? wanted : "";
  const map = h("div.treemap");
  const observer = new ResizeObserver(() => {
    if (!map.isConnected) return observer.disconnect();
    const area = { x: 0, y: 0, width: map.clientWidth, height: map.clientHeight };
    put(map, tiles(childrenOf(folder, filesUnder(folder)), area, { folder, file }));
  });
  observer.observe(map);
  const panel = file ? filePanel(file) : folderPanel(folder);
  if (file && NARROW.matches) queueMicrotask(() => panel.scrollIntoView({ block: "nearest" }));
  return h("div.page", heading,
    h("div.code",
      h("section.card", breadcrumbs(folder), map,
        brain.unmappedFiles > 0 && h("p.muted", `${plural(brain.unmappedFiles, "quieter file")} left out.`)),
      panel));
}

function breadcrumbs(folder) {
  const names = folder.split("/").slice(0, -1);
  return h("nav.crumbs", { "aria-label": "Folder" },
    h("a", { href: "#/code" }, brain.project),
    names.map((name, at) => h("a", { href: hrefTo("code", `${names.slice(0, at + 1).join("/")}/`) }, name)));
}

/** The files and folders directly in `folder`. A folder that holds only a folder merges with it. */
function childrenOf(folder, files) {
  const childPath = (file, parent) =>
    file.path.slice(0, file.path.indexOf("/", parent.length) + 1 || undefined);
  return [...groupBy(files, (file) => childPath(file, folder))].map(([path, inside]) => {
    for (let next; path.endsWith("/") && (next = childPath(inside[0], path)).endsWith("/"); path = next) {
      if (!inside.every((file) => file.path.startsWith(next))) break;
    }
    return { path, name: path.slice(folder.length), files: inside, size: sum(inside, sizeOf) };
  });
}

function tiles(children, area, chosen) {
  return squarify(children, area).map(({ item, x, y, width, height }) => {
    const style = { left: px(x), top: px(y), width: px(width), height: px(height) };
    const isFolder = item.path.endsWith("/");
    const href = hrefTo("code", item.path, { in: !isFolder && chosen.folder });
    if (isFolder && Math.min(width, height) >= SMALLEST_OPEN_FOLDER) {
      const inner = { x: 3, y: FOLDER_HEADING, width: width - 6, height: height - FOLDER_HEADING - 3 };
      return h("div.folder", { style },
        h("a", { href, title: item.path }, item.name),
        tiles(childrenOf(item.path, item.files), inner, chosen));
    }
    const state = coverageOf(item.files);
    const title = `${item.path}: ${COVERAGE[state].toLowerCase()}, ${plural(sum(item.files, (file) => file.commits), "commit")}`;
    const isChosen = item.files.includes(chosen.file);
    return h(`a.tile.${state}`,
      { href, style, title, "aria-label": title, "aria-current": isChosen && "true" },
      width > 44 && height > 20 && item.name);
  });
}

/** Anything stale shows; otherwise the state of most of the churn does. */
function coverageOf(files) {
  if (files.some((file) => file.state === "stale")) return "stale";
  const isMost = (...states) => 2 * sum(files.filter((file) => states.includes(file.state)), sizeOf) >= sum(files, sizeOf);
  return isMost("covered") ? "covered" : isMost("covered", "inherited") ? "inherited" : "unknown";
}

function filePanel(file) {
  const advice = ["To record what its code cannot say: ", command(`add gotcha "TITLE" --cite ${pathWord(file.path)}`)];
  return h("aside.card.panel",
    h("header", h("h2.path", file.path)),
    h("p.facts", pill(COVERAGE[file.state].toLowerCase(), COVERAGE_TONES[file.state]), plural(file.commits, "recent commit")),
    file.state === "inherited" && [h("p.muted", WHY_NOT_COVERED), h("p.muted", advice)],
    file.notes.length
      ? paged(file.notes, (note) => noteRow(note, { detail: snippet(note, []) }), 10)
      : empty("No note covers this file", "Notes on the whole project are left out here. ", advice));
}

function folderPanel(folder) {
  const files = filesUnder(folder);
  const fileRow = (file) =>
    h("a.row", { href: hrefTo("code", file.path, { in: folder }), "data-item": "" },
      h("span.title", baseName(file.path), " ", h("span.muted", `· ${plural(file.commits, "commit")}`)),
      h("span.detail", file.path.slice(folder.length, file.path.lastIndexOf("/") + 1)));
  const list = (title, members, drawItem, why) =>
    members.length > 0 && [h("header", h("h2", title)), why && h("p.muted", why), paged(members, drawItem, 4)];
  const inState = (state) => files.filter((file) => file.state === state);
  const lists = [
    list("Changed under a note", inState("stale"), fileRow),
    list("Busiest with no note", inState("unknown").filter((file) => file.isSource), fileRow),
    list("With only a folder's note", inState("inherited").filter((file) => file.isSource), fileRow, WHY_NOT_COVERED),
    list("Notes on these files", unique(files.flatMap((file) => file.notes)), (note) => noteRow(note)),
  ];
  return h("aside.card.panel", lists.some(Boolean) ? lists : [
    list("Busiest files", files, fileRow),
    empty("No notes here", "Tests, prose and settings seldom need one, so the score does not count these."),
  ]);
}
