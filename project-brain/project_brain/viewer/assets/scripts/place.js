// The reader's place on a page, kept in its history entry so that Back returns to it.

const SCROLLERS = "main, .results, .reader";
const allOf = (selector) => [...document.querySelectorAll(selector)];

function rememberPlace() {
  history.replaceState({
    shown: allOf("main .rows").map((list) => list.querySelectorAll(":scope > :not(.more)").length),
    open: allOf("main details").map((details) => details.open),
    scrolled: allOf(SCROLLERS).map((box) => box.scrollTop),
    topRow: topRow(),
    focused: allOf("main [data-item]").indexOf(document.activeElement),
  }, "");
}

function returnToPlace({ shown, open, scrolled, topRow: [row, offset], focused }) {
  allOf("main .rows").forEach((list, at) => list.showAtLeast(shown[at]));
  allOf("main details").forEach((details, at) => { details.open = Boolean(open[at]); });
  allOf("main [data-item]")[focused]?.focus({ preventScroll: true });
  allOf(SCROLLERS).forEach((box, at) => { box.scrollTop = scrolled[at] ?? 0; });
  const top = allOf(".results .row")[row];
  if (top) notesPanes.list.scrollTop += offsetInList(top) - offset;
}

const offsetInList = (row) => row.getBoundingClientRect().top - notesPanes.list.getBoundingClientRect().top;

/** Rows out of sight have only an estimated height, so the list's place is kept by a row. */
function topRow() {
  const rows = notesPanes.list.offsetParent ? allOf(".results .row") : [];
  const at = rows.findIndex((row) => offsetInList(row) >= 0);
  return [at, at >= 0 ? offsetInList(rows[at]) : 0];
}
