"""The `view` command, short of the browser."""

import os
import time

import pytest

from support.transcripts import Transcript


def test_by_default_the_page_is_untracked_and_names_no_path_of_this_machine(project):
    reply = project.json("view")
    assert (reply["path"], reply["notes"], reply["opened"]) == (
        ".brain/cache/viewer.html",
        4,
        False,
    )
    assert project.git("status", "--porcelain") == ""
    assert str(project.root.parent) not in project.read(reply["path"])


def test_out_is_relative_to_the_working_folder_and_replaces_an_earlier_page(project):
    project.write("src/a.py", "")
    project.json("view", "--out", "site/brain.html", cwd="src")
    project.add("decision", "A later thought")
    assert (
        project.json("view", "--out", "site/brain.html", cwd="src")["path"] == "src/site/brain.html"
    )
    assert "A later thought" in project.read("src/site/brain.html")


@pytest.mark.parametrize("target", [".brain/wiki/index.md", ".brain", "new-folder/"])
def test_out_overwrites_nothing_else(project, target):
    before = project.read(".brain/wiki/index.md")
    assert project.error("view", "--out", target, exit_code=1)["code"] == "in-the-way"
    assert project.read(".brain/wiki/index.md") == before


def test_it_opens_the_users_browser_unless_told_not_to(project, tmp_path):
    opened, browser = tmp_path / "opened", tmp_path / "my browser"
    browser.write_text(f'#!/bin/sh\necho "$1" > {opened}.part && mv {opened}.part {opened}\n')
    browser.chmod(0o755)
    env = {"BROWSER": str(browser)}
    assert not project.json("view", "--no-open", env=env)["opened"]
    assert not project.json("view", "--out", "brain.html", env=env)["opened"]
    assert not project.json("view", env={"BROWSER": "no-such-browser"})["opened"]
    assert project.json("view", env=env)["opened"]
    deadline = time.monotonic() + 30
    while not opened.exists() and time.monotonic() < deadline:
        time.sleep(0.01)
    assert opened.read_text().strip() == (project.root / ".brain/cache/viewer.html").as_uri()


def test_a_credential_in_uncommitted_code_stays_out_of_the_diff(project):
    token = "ghp_" + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"
    project.write("settings.py", "TOKEN = None\n")
    project.commit()
    project.add("gotcha", "The token is unset", "--cite", "settings.py")
    project.write("settings.py", f'TOKEN = "{token}"\n')
    page = project.read(project.json("view")["path"])
    assert "+TOKEN = " in page
    assert token not in page


def test_a_page_to_share_quotes_no_conversation(project):
    talk = Transcript(project.root).ask("Plan the surprise party").edit("a.py").answer("Planned.")
    project.context("Stop", transcript_path=str(talk.path), session_id=talk.session)
    assert "surprise party" in project.read(project.json("view")["path"])
    assert "surprise party" not in project.read(project.json("view", "--out", "a.html")["path"])


def test_a_picture_that_links_out_of_the_brain_is_not_embedded(project):
    outside = project.write("private.png", b"private")
    os.symlink(outside, project.root / ".brain/wiki/leak.png")
    project.write(".brain/wiki/page.md", "![[leak.png]] ![](../../private.png)")
    assert "data:image/png" not in project.read(project.json("view")["path"])


def test_odd_files_do_not_stop_it(project):
    project.write(".brain/wiki/wide.md", "---\ntitle: Größe\n---\r\nText\r\n".encode("utf-16"))
    project.write(".brain/wiki/broken.md", "---\ntitle: [\n---\nStill shown\n")
    project.write(".brain/wiki/huge.md", "x" * 3_000_000)
    reply = project.json("view")
    page = project.read(reply["path"])
    assert "Größe" in page and "Still shown" in page
    assert "huge.md" in reply["warnings"][0]
