// Graph: the notes and files within two steps of a note, spread to its left and right.

const GRAPH = { column: 252, node: 208, row: 54, neighbours: 14, further: 24 };

const isFile = (node) => !("id" in node);
const citedFiles = new Map();

/** One node for each cited path, whether or not the file still exists. */
function fileNode(path) {
  if (!citedFiles.has(path)) {
    const citing = notes.filter((note) => note.citations.some((citation) => citation.path === path));
    citedFiles.set(path, { path, citing });
  }
  return citedFiles.get(path);
}

function edgesOf(node) {
  if (isFile(node)) return node.citing.map((note) => ({ to: note, label: "cites it" }));
  const staleFirst = [...node.citations].sort((a, b) => isStale(b) - isStale(a));
  const ties = (list, labels) => list
    .filter((tie) => isListed(tie.note))
    .map((tie) => ({ to: tie.note, label: labels[tie.relation] }));
  return [
    ...node.rivals.map((note) => ({ to: note, label: "rival", tone: "bad" })),
    ...staleFirst.map((citation) => ({
      to: fileNode(citation.path),
      label: STATE_LABELS[citation.state] ?? "in scope",
      tone: STATE_TONES[citation.state],
    })),
    ...ties(node.names, { supersedes: "replaced", closes: "closed", plan: "its plan",
      violates: "violated", target: "disputed", updates: "updated", pins: "re-pinned" }),
    ...ties(node.namedBy, { supersedes: "replaces it", closes: "closes it", plan: "in this plan",
      violates: "violates it", target: "disputes it" }),
    ...node.linked.map((note) => ({ to: note, label: "linked" })),
    ...node.backlinks.map((note) => ({ to: note, label: "links here" })),
  ];
}

/** A tree two levels deep in which nothing appears twice, and how many nodes did not fit. */
function neighbourhood(centre) {
  const [placed, seen] = [new Set([centre]), new Set([centre])];
  const take = (node, limit) => {
    const taken = [];
    for (const edge of edgesOf(node)) {
      seen.add(edge.to);
      if (taken.length === limit || placed.has(edge.to)) continue;
      placed.add(edge.to);
      taken.push({ ...edge, children: [] });
    }
    return taken;
  };
  const near = take(centre, GRAPH.neighbours);
  const share = Math.min(8, Math.ceil(GRAPH.further / near.length));
  for (const edge of near) edge.children = take(edge.to, share);
  return { near, leftOut: seen.size - placed.size };
}

function graphView({ subject }) {
  const tieCount = (note) =>
    note.citations.length + note.names.length + note.linked.length + note.backlinks.length;
  const bestTied = () => notes.filter((note) => note.live && isListed(note))
    .sort((a, b) => tieCount(b) - tieCount(a))[0];
  const centre = subject ? notesByName.get(subject) : bestTied();
  const heading = (...tools) =>
    pageHeading("Graph", "The notes and files around one note. Click another to move there.", tools);
  if (!centre) return h("div.page", heading(), subject ? noNoteOpen(subject) : nothingFound(false));
  const { near, leftOut } = neighbourhood(centre);
  const drawing = NARROW.matches ? graphOutline(centre, near) : h("div.scroll", graphCanvas(centre, near));
  queueMicrotask(() => { drawing.scrollLeft = (drawing.scrollWidth - drawing.clientWidth) / 2; });
  return h("div.page",
    heading(h("a.button", { href: noteHref(centre) }, "Read this note")),
    h("section.card.graph", drawing,
      leftOut > 0 && h("p.muted", `${number(leftOut)} more nearby. Click a note to see its own.`),
      !near.length && empty("Nothing is tied to this note yet",
        "Link to another with ", h("code", "[[its name]]"), ", or cite code with ", h("code", "--cite"))));
}

/** Give each edge a column and a row, with the two sides as even as they can be. */
function layOut(near) {
  const rowsOf = (edge) => Math.max(1, edge.children.length);
  const sides = [{ direction: 1, edges: [], rows: 0 }, { direction: -1, edges: [], rows: 0 }];
  for (const edge of near) {
    const side = sides[0].rows <= sides[1].rows ? sides[0] : sides[1];
    side.edges.push(edge);
    side.rows += rowsOf(edge);
  }
  return sides.flatMap(({ direction, edges, rows }) => {
    let top = -rows / 2;
    return edges.flatMap((edge) => {
      const inner = { ...edge, column: direction, row: top + rowsOf(edge) / 2, from: { column: 0, row: 0 } };
      const outer = edge.children.map((child, at) =>
        ({ ...child, column: 2 * direction, row: top + at + 0.5, from: inner }));
      top += rowsOf(edge);
      return [inner, ...outer];
    });
  });
}

function graphCanvas(centre, near) {
  const spots = layOut(near);
  const columns = [0, ...spots.map((spot) => spot.column)];
  const height = (2 * Math.max(1, ...spots.map((spot) => Math.abs(spot.row))) + 1.5) * GRAPH.row;
  const xOf = (spot) => (spot.column - Math.min(...columns)) * GRAPH.column + GRAPH.column / 2;
  const yOf = (spot) => height / 2 + spot.row * GRAPH.row;
  const width = xOf({ column: Math.max(...columns) }) + GRAPH.column / 2;
  const styleOf = (spot) => ({ left: px(xOf(spot)), top: px(yOf(spot)), width: px(GRAPH.node) });
  const curve = (spot) => {
    const reach = (Math.sign(spot.column) * GRAPH.node) / 2;
    const [x1, x2] = [xOf(spot.from) + reach, xOf(spot) - reach];
    const [y1, y2, middle] = [yOf(spot.from), yOf(spot), (x1 + x2) / 2];
    return svg(`path.${spot.tone ?? ""}`, { d: `M${x1} ${y1}C${middle} ${y1} ${middle} ${y2} ${x2} ${y2}` });
  };
  return h("div.canvas", { style: { width: px(width), height: px(height) } },
    svg("svg", { width, height, "aria-hidden": "true" }, spots.map(curve)),
    centreNode(centre, styleOf({ column: 0, row: 0 })),
    spots.map((spot) => graphNode(spot, styleOf(spot))));
}

/** The same tree, top to bottom, where there is no room to spread it. */
function graphOutline(centre, near) {
  const branches = (edges) =>
    h("ul", edges.map((edge) => h("li", graphNode(edge), branches(edge.children))));
  return h("div.outline", centreNode(centre), branches(near));
}

const centreNode = (note, style = {}) =>
  h("a.node.centre", { href: noteHref(note), style },
    h("span.title", note.title), h("span.facts", kindLabel(note), cautionPills(note)));

function graphNode({ to, label, tone }, style = {}) {
  if (isFile(to)) {
    return h(`a.node.file.${tone ?? "plain"}`,
      { href: hrefTo("code", to.path), style, title: to.path, "data-item": "" },
      h("span.title", baseName(to.path)), h("span.facts", label));
  }
  return h(`a.node.${to.live ? "" : "closed"}`,
    { href: hrefTo("graph", to.address), style, title: to.title, "data-item": "" },
    h("span.title", to.title),
    // Cautions first: a narrow node cuts off the end of this line.
    h("span.facts", disputesOf(to).length > 0 && pill("disputed", "bad"),
      to.stale && pill("stale", "warn"), h("span.tie", kindLabel(to), " ", label)));
}
