def test_a_repair_is_reported_as_what_was_done(project):
    project.write(".brain/wiki/keys.md", "---\ntitle: Rotating keys\n---\nText. [[p]]")
    project.write(".brain/wiki/p.md", "[[Rotating keys]]")
    text = project.run("lint", "--fix").stdout
    assert "Fixed .brain/wiki/p.md:1: Pointed the link to 'Rotating keys' at wiki/keys.md." in text
    assert "Made 1 repair." in text and "leads nowhere" not in text
