// Work: tasks, bugs and questions, a column for each stage.

const STAGES = ["Open", "In progress", "Blocked", "Closed"];

function stageOf(note) {
  if (!note.live) return "Closed";
  return note.status === "blocked" ? "Blocked" : note.status === "in-progress" ? "In progress" : "Open";
}

function workView({ params }) {
  const all = ofType(...WORK_TYPES);
  const heading = (...tools) => pageHeading("Work", "Tasks, bugs and questions, most urgent first.", tools);
  const inTheWay = blockers.length > 0 && !params.type &&
    h("div.blockers", card("Blockers in handoffs", null, paged(blockers, blockerRow, 4)));
  if (!all.length) {
    return h("div.page", heading(), inTheWay, empty("No tasks, bugs or questions yet",
      "Agents file them as they work. To add one yourself: ", command('add task "TITLE"')));
  }
  const types = groupBy(all, (note) => note.type);
  const choice = (type, label, count) =>
    h("a", { href: hrefTo("work", "", { type }), "aria-current": type === (params.type ?? "") && "true" },
      label, h("span.muted", number(count)));
  const stages = groupBy(params.type ? types.get(params.type) ?? [] : all, stageOf);
  return h("div.page",
    heading(h("nav.choices", { "aria-label": "Kind" },
      choice("", "All", all.length),
      WORK_TYPES.filter((type) => types.has(type)).map((type) =>
        choice(type, capital(type), types.get(type).length)))),
    inTheWay,
    h("div.board", STAGES.map((stage) => workColumn(stage, stages.get(stage) ?? []))));
}

function workColumn(stage, items) {
  const drawItem = (note) => {
    const [plan] = related(note.names, "plan");
    if (stage === "Blocked") return noteRow(note, { detail: blockedReason(note) });
    return noteRow(note, { detail: plan ? `Plan: ${plan.title}` : snippet(note, []) });
  };
  return h("section.column", { "data-stage": stage },
    h("h2", stage, h("span.muted", number(items.length))),
    items.length
      ? paged(stage === "Closed" ? items : items.sort(byUrgency), drawItem, 12)
      : h("p.muted", "Nothing here."));
}
