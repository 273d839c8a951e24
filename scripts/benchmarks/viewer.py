"""How soon the viewer is usable, and how soon a keystroke is answered, in headless Chromium.

Chromium must be on PATH; with FULL=1 it is installed.
"""

import argparse
import statistics
import tempfile
from pathlib import Path

from benchmarks import _brains
from benchmarks._timing import Stopwatch
from support import browser

USABLE_MS, KEYSTROKE_MS = 2000, 100
QUERIES = ("encryption key rotation", "the a", "zzzz missing")
# A timer set in an animation frame runs once that frame has been painted.
TIMERS = """
const painted = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
window.usable = new Promise((done) => addEventListener("DOMContentLoaded", done))
  .then(painted).then(() => performance.now());
for (const type of ["keydown", "hashchange"]) {
  addEventListener(type, ({ timeStamp }) => {
    window.answered = painted().then(() => performance.now() - timeStamp);
  }, true);
}
"""


def session(chromium, file):
    """In a new tab: the ms until the overview is painted, for each keystroke, and for each view."""
    page = chromium.new_page(viewport={"width": 1280, "height": 800})
    faults = browser.watch(page)
    page.add_init_script(TIMERS)
    page.goto(file.as_uri())
    usable, keystrokes, views = page.evaluate("usable"), [], {}
    assert page.locator(".figure").count(), faults
    for query in QUERIES:
        page.get_by_label("Search notes").select_text()
        for letter in query:
            page.keyboard.type(letter)
            keystrokes.append(page.evaluate("answered"))
        assert page.locator(".results mark").count() or "missing" in query, query
    for view in ("Timeline", "Code", "Graph", "Work"):
        page.get_by_role("link", name=view, exact=True).click()
        page.wait_for_selector(f"h1:text-is('{view}')")
        views[view] = page.evaluate("answered")
    page.close()
    assert not faults, faults
    return usable, keystrokes, views


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--notes", type=int, default=5000)
    parser.add_argument("--runs", type=int, default=5)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        watch, root = Stopwatch(scratch), _brains.build(Path(scratch, "project"), options.notes)
        view = watch.command("view", "--no-open")
        cold, warm = watch.seconds(view, root), watch.seconds(view, root)
        file = root / ".brain/cache/viewer.html"
        print(f"{options.notes:,} notes, a page of {file.stat().st_size / 1e6:.1f} MB")
        print(f"writing it       {warm:.1f} s ({cold:.1f} s with no index)")
        with browser.chromium() as chromium:
            loads, keystrokes, views = zip(*(session(chromium, file) for _ in range(options.runs)))
    median = statistics.median
    slowest = max(map(median, zip(*keystrokes)))
    print(f"Medians of {options.runs} new tabs:")
    print(f"usable           {median(loads):.0f} ms (target {USABLE_MS})")
    print(f"usual keystroke  {median(ms for run in keystrokes for ms in run):.0f} ms")
    print(f"worst keystroke  {slowest:.0f} ms (target {KEYSTROKE_MS})")
    for name in views[0]:
        print(f"{name.lower():<16} {median(run[name] for run in views):.0f} ms")


if __name__ == "__main__":
    main()
