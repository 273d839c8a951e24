"""What a note's text becomes in the page."""

import base64
import json
import re

import pytest
from playwright.sync_api import expect

from support.tools import ROOT, shared_data

pytestmark = pytest.mark.xdist_group("viewer-text")

SCRIPTS = ROOT / "project-brain/project_brain/viewer/assets/scripts"
RENDERER = ("dom", "markdown-inline", "markdown")
MARKUP = "</script><img src=x onerror=alert(1)><!--"
PIXEL = base64.b64decode("R0lGODlhAQABAIAAAAAAAP///yH5BAEAAAAALAAAAAABAAEAAAIBRAA7")
SHOW_EACH = """async (names) => {
  const shown = [];
  for (const name of names) {
    history.replaceState(null, "", `#/notes/wiki/${name}.md`);
    dispatchEvent(new HashChangeEvent("hashchange"));
    const prose = document.querySelector(".prose");
    for (const element of prose.querySelectorAll("*")) {
      for (const attribute of element.getAttributeNames()) element.removeAttribute(attribute);
    }
    shown.push(prose.innerHTML);
  }
  return shown;
}"""
RENDERED = {
    "a | b\n:-|-:\n`x\\|y` | **z**": (
        "<div><table><thead><tr><th>a</th><th>b</th></tr></thead><tbody>"
        "<tr><td><code>x|y</code></td><td><strong>z</strong></td></tr></tbody></table></div>"
    ),
    "- [x] done\n  - inner\n- [ ] not": (
        "<ul><li><input>done<ul><li>inner</li></ul></li><li><input>not</li></ul>"
    ),
    "> [!tip] Mind\n> this": "<aside><strong>Mind</strong><p>this</p></aside>",
    "> [!faq]-\n> folded": "<details><summary>Faq</summary><p>folded</p></details>",
    "~~old~~ ==new== snake_case_name a == b": (
        "<p><del>old</del> <mark>new</mark> snake_case_name a == b</p>"
    ),
    "[[index|start]] [[missing]] `[[code]]`": (
        "<p><a>start</a> <span>missing</span> <code>[[code]]</code></p>"
    ),
    "See https://example.com/a_(b).": "<p>See <a>https://example.com/a_(b)</a>.</p>",
    "1. a\n\n   ```\n   <b>\n   ```": "<ol><li><p>a</p><pre><code>&lt;b&gt;</code></pre></li></ol>",
}
# Two bare addresses, which we link as GitHub does, and five corners of tabs, lazy lines and symbols.
KNOWN_DIFFERENCES = {610, 613, 7, 93, 238, 282, 356}


def render(visit, project, sources):
    for number, source in enumerate(sources):
        project.write(f".brain/wiki/{number}.md", f"---\ntitle: Case\n---\n{source}")
    return visit(project).evaluate(SHOW_EACH, list(range(len(sources))))


def test_tables_tasks_callouts_and_wikilinks(visit, project):
    assert render(visit, project, RENDERED) == list(RENDERED.values())


def test_blocks_and_emphasis_follow_commonmark(tab):
    """But for HTML, which stays text, and links, which lead only to notes and the web."""
    spec = json.loads((shared_data("specs") / "commonmark" / "spec.json").read_text("utf-8"))
    cases = [
        case for case in spec if not re.search(r"<[a-zA-Z/!?]|\]\(|\]:|\[\[", case["markdown"])
    ]

    def shape(html):
        html = re.sub(r"<(\w+)[^>]*>", r"<\1>", html).replace("&quot;", '"')
        return re.sub(r"\s+", " ", re.sub(r"\s*(<[^>]+>)\s*", r"\1", html.replace("&nbsp;", " ")))

    # The renderer alone: opening 400 notes in turn would take many seconds.
    scripts = [(SCRIPTS / f"{name}.js").read_text("utf-8") for name in RENDERER]
    shown = tab[0].evaluate(
        "(texts) => {" + "".join(scripts) + "return texts.map((t) => markdown(t).innerHTML) }",
        [case["markdown"] for case in cases],
    )
    differing = [c["example"] for c, html in zip(cases, shown) if shape(html) != shape(c["html"])]
    assert len(cases) > 350
    assert set(differing) <= KNOWN_DIFFERENCES


def test_no_nesting_exhausts_the_page(visit, project):
    sources = [">" * 5000 + " a", "- " * 5000 + "b", "*a " * 5000 + "c* " * 5000, "[" * 20000]
    for source, html in zip(sources, render(visit, project, sources)):
        assert source[-3:].strip("*> ") in html


def test_markup_stays_text_everywhere(visit, project):
    name = "<img src=x onerror=alert(1)>"
    branch = "</script><img/src=x/onerror=alert(1)>"
    project.write(f"{name}/{name}.py", "A = 1\n")
    project.commit()
    project.git("checkout", "-qb", branch)
    project.add("decision", MARKUP, "--cite", f"{name}/{name}.py", "--body", MARKUP)
    project.json("handoff", MARKUP, "--next", MARKUP, "--blocked", MARKUP, "--purpose", MARKUP)
    project.add("task", MARKUP)
    project.add("rule", MARKUP, "--body", MARKUP, "--protect", f"{name}/")
    project.commit()
    quoted = json.dumps(MARKUP)
    header = "".join(f"{key}: {quoted}\n" for key in ("type", "status", "tags", "author", quoted))
    project.write(f".brain/wiki/{name}.md", f"---\n{header}---\n{MARKUP} $data ${{script}}\n")
    project.write(f"{name}/{name}.py", f"A = {quoted}\n")
    project.commit(MARKUP)

    page = visit(project, "#/notes")
    notes = [row.get_attribute("href") for row in page.locator(".results a").all()]
    views = ["#/overview", "#/timeline", "#/code", "#/work", "#/rules", f"#/notes?q={MARKUP}"]
    seen = ""
    for address in (*views, *notes, *(note.replace("notes", "graph", 1) for note in notes)):
        page.evaluate(
            "address => new Promise((done) => { location.hash = address; setTimeout(done, 30) })",
            address,
        )
        assert page.locator("main img, main script").count() == 0, address
        seen += page.locator("main").text_content()
    for text in (MARKUP, branch, f"{name}.py", f"+A = {quoted}", "$data ${script}"):
        assert text in seen


def test_links_lead_only_to_the_web_mail_and_notes(visit, project):
    inert = [
        "[a](javascript:alert(1))",
        "[b](JaVaScRiPt:alert(1))",
        "<javascript:alert(1)>",
        "[c](data:text/html,x)",
        "![d](javascript:alert(1))",
        "[e](//example.com)",
        '<a href="javascript:alert(1)">f</a>',
    ]
    others = "[g](java&#115;cript:alert(1)) [[javascript:alert(1)]] [h]\n\n[h]: javascript:alert(1)"
    allowed = "[web](https://example.com/) ![far](https://example.com/a.png) ![[near.gif]]"
    project.write(".brain/wiki/links.md", "\n\n".join([*inert, others, allowed]))
    project.write(".brain/raw/near.gif", PIXEL)
    prose = visit(project, "#/notes/wiki/links.md").locator(".prose")
    assert prose.locator("p").all_inner_texts()[: len(inert)] == inert
    assert [link.get_attribute("href") for link in prose.locator("a").all()] == [
        "https://example.com/",
        "https://example.com/a.png",
    ]
    expect(prose.locator("img")).to_have_js_property("naturalWidth", 1)
