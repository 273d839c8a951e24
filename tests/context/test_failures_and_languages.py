"""A failure brings the note that quotes it, and small words of any language are no evidence."""

import pytest

from support.agent import Agent

LINT = (
    "store/open.go:41:1: Open returns interface (example.com/store.Store) (ireturn)\n" + "-\n" * 9
)


@pytest.mark.parametrize(
    ("command", "output", "is_pushed"),
    [
        ("make lint 2>&1 | tail -20", LINT, True),
        ("make lint; echo done", LINT, True),
        ("make lint || true", LINT, True),
        ("make lint; make test", LINT, True),
        ("for part in a b; do make -C $part lint; done", LINT, True),
        ("docker compose exec web sh -c 'make lint | tail'", LINT, True),
        pytest.param("make lint | cat", LINT + "\nok shop/store 0.1s" * 200, True, id="long"),
        ("ssh builder 'make lint | tail'", LINT, True),
        ("make lint && echo ok || echo failed", LINT, True),
        ("(cd store && make lint) | tail", LINT, True),
        ("bash -c 'make lint'; make test", LINT, True),
        ("make lint &", LINT, True),
        ("make lint && make test", LINT, False),
        ("git add -p store/open.go <<'EOF'\ny\nEOF", LINT, False),
        ("cd store; make lint;\n", LINT, False),
        ("(cd store && make lint)", LINT, False),
        ("git fetch && git show origin/main:lint.log | head", LINT, False),
        ("gh api repos/shop/store/pulls/1/comments --jq '.[] | .body'", LINT, False),
        ("cat lint.log | tail", LINT, False),
        ("make lint | tail", "a.go:1:1: error: the interface returns nothing", False),
        ("make lint | tail", "$ golangci-lint run --fix\nerror: out of memory", False),
    ],
)
def test_a_hidden_exit_code_hides_no_quoted_error(project, command, output, is_pushed):
    body = 'It says "returns interface (ireturn)" in `golangci-lint run --fix`. Use the okapi list.'
    project.add("gotcha", "Factories need an exception", "--body", body)
    assert (
        "okapi" in Agent(project).tool("Bash", {"stdout": output}, command=command)
    ) == is_pushed


@pytest.mark.parametrize(
    ("output", "is_pushed"),
    [("watch src: too many open files", True), ("too many errors to open these files", False)],
)
def test_an_error_in_everyday_words_must_be_quoted_word_for_word(project, output, is_pushed):
    project.add("gotcha", "Raise the okapi limit", "--body", 'It says "too many open files".')
    failure = {"tool_name": "Bash", "tool_input": {"command": "make"}, "error": output}
    assert ("okapi" in Agent(project).hook("PostToolUseFailure", **failure)) == is_pushed


NOTES = {
    "Las contraseñas se guardan con argon2": "Es para que los datos no se puedan leer con una copia.",
    "Die Rechnungen werden nicht in der Nacht verschickt": "Das ist für die Kunden zu spät.",
    "Les factures sont envoyées par une file d'attente": "Pour que le serveur ne soit pas bloqué.",
}


@pytest.mark.parametrize(
    ("prompt", "wanted"),
    [
        ("Cambia el color de los botones para que no se puedan ver con una pantalla", None),
        ("Warum werden die Farben nicht in der Liste gezeigt, das ist zu dunkel", None),
        ("Change le logo pour que le menu ne soit pas caché par une image", None),
        ("¿Por qué las contraseñas se guardan con argon2?", 0),
        ("Die Rechnungen sollen in der Nacht verschickt werden", 1),
        ("Les factures doivent être envoyées sans file d'attente", 2),
    ],
)
def test_only_words_that_say_something_bring_a_note(project, prompt, wanted):
    for title, body in NOTES.items():
        project.add("decision", title, "--body", body)
    assert project.titles("recall", "--prompt", prompt) == (
        [] if wanted is None else [[*NOTES][wanted]]
    )


def test_only_such_words_make_rivals():
    from project_brain.branches.subjects import Subjects

    titles = (
        "Die Sitzungen werden nicht in der Datenbank gespeichert",
        "Die Rechnungen werden nicht in der Nacht verschickt",
        "Die Sitzungen werden in der Datenbank gespeichert",
    )
    assert list(Subjects.of([(title, "") for title in titles]).pairs()) == [(0, 2)]
