// Timeline: a lane for each branch. Events are evenly spaced, since work comes in bursts.

const LANE = { height: 58, axis: 34, step: 34, margin: 28, dayLetter: 7, events: 150 };
const EVENT_KINDS = ["handoff", "decision", "landing"];
const BRANCH_PILLS = new Map([
  ["merged", ["landed", "good"]],
  ["probably-merged", ["probably landed", "warn"]],
  ["active", ["in flight", "info"]],
]);

const branchesInFlight = () =>
  brain.branches.filter((branch) => branch.state === "active" && !branch.isTrunk);
const branchCalled = (name) => brain.branches.find((branch) => branch.name === name) ?? { name };

/** Newest first. An event that is on another branch only has no note in this page. */
function timelineEvents() {
  const written = ofType("handoff", "decision", "rule").map((note) =>
    ({ kind: note.type, branch: note.branch, created: note.created, title: note.title, note }));
  const elsewhere = brain.branches.flatMap(({ name, unmerged }) =>
    unmerged.map((event) => ({ ...event, title: withoutTicks(event.title), branch: name })));
  const landings = brain.branches.filter((branch) => branch.landed).map(({ name, state, landed, into }) => {
    const isProbable = state !== "merged";
    const title = `${name} ${isProbable ? "probably landed" : "landed"} on ${into}`;
    return { kind: "landing", branch: into, from: name, created: landed, title, isProbable };
  });
  return [...landings, ...written, ...elsewhere].sort((a, b) => b.created.localeCompare(a.created));
}

function timelineView({ subject, params }) {
  const heading = pageHeading("Timeline", "What happened on each branch, oldest on the left.",
    h("ul.legend", EVENT_KINDS.map((kind) => h("li", h("i.marker", { "data-kind": kind }), capital(kind)))));
  const all = timelineEvents();
  if (!all.length && !branchesInFlight().length) {
    return h("div.page", heading, empty("Nothing has happened yet",
      "Handoffs and decisions appear here. End a conversation with ", h("code.command", "/wrap")));
  }
  const chosen = all.filter((event) => !subject || event.branch === subject || event.from === subject);
  const skipped = Math.max(0, Math.min(Number.parseInt(params.skip, 10) || 0, chosen.length - 1));
  const shown = chosen.slice(skipped, skipped + LANE.events);
  const pageLink = (skip, words) => h("a", { href: hrefTo("timeline", subject, { skip }) }, words);
  const links = [
    subject && h("a", { href: "#/timeline" }, "← All branches"),
    chosen.length > skipped + shown.length && pageLink(skipped + LANE.events, "Earlier events"),
    skipped > 0 && pageLink(Math.max(0, skipped - LANE.events), "Later events"),
  ].filter(Boolean);
  return h("div.page", heading,
    links.length > 0 && h("nav.legend", links),
    lanes([...shown].reverse(), subject),
    blockers.filter((one) => subject && one.branch === subject).map(({ reason, note }) =>
      h("p.callout.bad", "Blocked: ", note ? h("a", { href: noteHref(note) }, plainWords(reason)) : plainWords(reason),
        !note && h("span.detail", "The next handoff on that branch clears it."))),
    subject && shown.some((event) => !event.note && event.kind !== "landing") &&
      h("p.callout.plain", "Unmerged notes are not in this page. To read them: ", command(`branches ${shellWord(subject)}`)),
    h("section.card", shown.length
      ? paged(shown, eventRow, 30)
      : empty(`No handoffs or decisions ${subject ? "on this branch" : "yet"}`, "Work there, and end with ", h("code.command", "/wrap"))));
}

/** Nothing for the page that is already open: a link there would seem dead. */
function branchHref(name) {
  const href = hrefTo("timeline", name);
  return href !== hrefTo("timeline", currentRoute().subject) && href;
}

const eventHref = (event) => (event.note ? noteHref(event.note) : branchHref(event.from ?? event.branch));
const markerClass = (event) => `marker.${event.note && !event.note.live ? "closed" : ""}`;

function eventRow(event) {
  const { kind, note, title, branch, created } = event;
  const href = eventHref(event);
  return h(`${href ? "a" : "div"}.row.event.${note && !note.live ? "closed" : ""}`, { href, "data-item": href && "" },
    h("time.detail", day(created)),
    h(`i.${markerClass(event)}`, { "data-kind": kind, role: "img", "aria-label": kind }),
    h("span.title", title),
    h("span.facts",
      note && [!USUAL_STATUSES.includes(note.status) && statusPill(note), cautionPills(note)],
      !note && kind !== "landing" && pill("unmerged", "info"),
      h("span.branch", branch)));
}

function lanes(events, subject) {
  const busy = events.flatMap((event) => [event.from, event.branch]).filter((name) => name !== undefined);
  const idle = subject ? [subject] : branchesInFlight().map((branch) => branch.name);
  const names = unique([...busy.filter((name) => branchCalled(name).isTrunk), ...busy, ...idle]);
  const chart = h("div.scroll", { onscroll: () => keepDayInSight(chart) });
  queueMicrotask(() => {
    put(chart, laneChart(events, names, chart.clientWidth));
    chart.scrollLeft = chart.scrollWidth;
    keepDayInSight(chart);
  });
  return h("section.card.lanes",
    h("div.lane-names", { style: { paddingTop: px(LANE.axis) } }, names.map((name) => laneName(name, subject))),
    chart);
}

/** The date of a day that began off to the left slides along, until the next one pushes it out. */
function keepDayInSight(chart) {
  const dates = [...chart.querySelectorAll("text")];
  const startOf = (date) => Number(date?.getAttribute("x") ?? Infinity);
  dates.forEach((date, at) => {
    const furthest = startOf(dates[at + 1]) - date.textContent.length * LANE.dayLetter - LANE.step / 2;
    date.setAttribute("dx", Math.max(0, Math.min(chart.scrollLeft + 7, furthest) - startOf(date)));
  });
}

function laneName(name, subject) {
  const { state, purpose, isTrunk } = branchCalled(name);
  const label = !isTrunk && BRANCH_PILLS.get(state);
  const attributes = {
    href: branchHref(name),
    title: [name, purpose].filter(Boolean).join(": "),
    style: { height: px(LANE.height) },
    "aria-current": Boolean(subject) && name === subject && "true",
  };
  return h(attributes.href ? "a" : "div", attributes,
    h("span.title.branch", name || "no branch"),
    h("span.facts", label && pill(...label),
      name && name === brain.branch
        ? pill("checked out")
        : blockers.some((one) => one.branch === name) && pill("blocked", "bad")));
}

function laneChart(events, names, room) {
  const step = Math.max(LANE.step, (room - 2 * LANE.margin) / (events.length || 1));
  const width = Math.floor(2 * LANE.margin + step * events.length);
  const height = LANE.axis + LANE.height * names.length;
  const xOf = (event) => LANE.margin + step * (events.indexOf(event) + 0.5);
  const yOf = (name) => LANE.axis + LANE.height * (names.indexOf(name) + 0.5);
  const track = (name) => {
    const own = events.filter((event) => event.branch === name || event.from === name);
    const { state, isTrunk } = branchCalled(name);
    const runsToNow = isTrunk || state === "active";
    const last = own.at(-1);
    const end = runsToNow || !last ? width : xOf(last) - (last.from === name ? step : 0);
    const start = isTrunk ? 0 : Math.min(end, own.length ? xOf(own[0]) : width - LANE.margin);
    return [
      svg("path.rule", { d: `M0 ${yOf(name) - LANE.height / 2 + 0.5}H${width}` }),
      svg("path.track", { d: `M${start} ${yOf(name)}H${end}` }),
    ];
  };
  const landing = (event) => {
    const [x, from, to] = [xOf(event), yOf(event.from), yOf(event.branch)];
    return svg(`path.landed.${event.isProbable ? "probable" : ""}`,
      { d: `M${x - step} ${from}C${x} ${from} ${x - step} ${to} ${x} ${to}` });
  };
  const marker = (event) => {
    const title = `${capital(event.kind)}, ${day(event.created)}: ${event.title}`;
    const style = { left: px(xOf(event)), top: px(yOf(event.branch)) };
    const href = eventHref(event);
    return h(`${href ? "a" : "i"}.${markerClass(event)}`,
      { href, role: !href && "img", "data-kind": event.kind, title, "aria-label": title, style });
  };
  return h("div.canvas", { style: { width: px(width), height: px(height) } },
    svg("svg", { width, height, "aria-hidden": "true" },
      dayMarks(events, (event) => xOf(event) - step / 2, height),
      names.map(track),
      events.filter((event) => event.kind === "landing").map(landing)),
    events.map(marker));
}

/** A rule and a date where a day begins, as far as there is room for them. */
function dayMarks(events, edgeOf, height) {
  let free = 0;
  return [...groupBy(events, (event) => day(event.created))].map(([date, [first]]) => {
    const x = Math.round(edgeOf(first)) + 0.5;
    if (x < free) return null;
    free = x + date.length * LANE.dayLetter + LANE.step / 2;
    return [svg("path.rule", { d: `M${x} 0V${height}` }), svg("text", { x: x + 7, y: 22 }, date)];
  });
}
