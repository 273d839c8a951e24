"""The pages with which a brain starts, by path: each one's title, summary and body."""

STARTER_PAGES = {
    "wiki/index.md": (
        "Index",
        "Start here: the way into this project's memory.",
        "- [[architecture]]: how the parts fit, and why\n"
        "- [[decisions]]: what was decided\n"
        "- [[open-questions]]: what is not settled\n\n"
        "`project-brain index` lists every note in `.brain/cache/catalogue.md`.",
    ),
    "wiki/architecture.md": (
        "Architecture",
        "How the parts fit, where the code alone does not show it.",
        "Back to the [[index]].",
    ),
    "wiki/decisions.md": (
        "Decisions",
        "Where this project's decisions are kept.",
        "Each is a record of its own: see `project-brain list --type decision`.\n\n"
        "Back to the [[index]].",
    ),
    "wiki/open-questions.md": (
        "Open questions",
        "Where unsettled matters are kept.",
        "Each is a record of its own: see `project-brain list --type question --status open`.\n\n"
        "Back to the [[index]].",
    ),
}
