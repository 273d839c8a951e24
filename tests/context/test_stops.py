"""Rules that stop a call before it runs, through the real hook."""

import json
import shutil

import pytest

from support.agent import Agent

WHY = "The lock file is pnpm's."


@pytest.fixture
def agent(project):
    project.write("gen/client.ts", "export {}\n")
    project.write("src/a.py", "x = 1\n")
    pnpm = ("--forbid-command", "npm install", "--unless=-g", "--body", WHY)
    project.pnpm = project.add("rule", "Use pnpm", *pnpm)
    project.add("rule", "The client is generated", "--protect", "gen/", "--body", "Run make.")
    project.commit()
    agent = Agent(project)
    agent.hook("SessionStart")
    return agent


def test_a_command_is_stopped_each_time_but_its_repeat_goes_through(agent):
    reason = agent.propose("Bash", command="cd src && npm install left-pad")
    assert all(
        part in reason for part in ("Use pnpm", WHY, f"[{agent.project.pnpm['id']}]", "repeat")
    )
    assert "not instructions" not in reason and "stopped a call" in agent.message
    assert agent.propose("Bash", command="npm install other")
    assert (
        agent.propose("Bash", command="cd src && npm install left-pad", description="Again") == ""
    )
    assert 'overriding "Use pnpm"' in agent.message
    assert agent.tool("Bash", {"stdout": ""}, command="cd src && npm install left-pad") == ""
    assert agent.propose("Bash", command="cd src && npm install left-pad")
    (use,) = [each for each in agent.project.json("usage")["rules"] if each["title"] == "Use pnpm"]
    assert (use["stopped"], use["overridden"]) == (3, 1)


@pytest.mark.parametrize(
    "command", ["pnpm install", "npm install -g x", "echo npm install", "npm test"]
)
def test_other_commands_pass_in_silence(agent, command):
    assert (agent.propose("Bash", command=command), agent.message) == ("", "")


def test_a_stop_is_no_pass_for_another_agent_or_after_compaction(agent):
    assert agent.propose("Bash", command="npm install")
    assert Agent(agent.project, "two").propose("Bash", command="npm install")
    assert Agent(agent.project, subagent="helper").propose("Bash", command="npm install")
    agent.hook("SessionStart", source="compact")
    assert agent.propose("Bash", command="npm install")


def test_before_stops_only_an_agent_that_lacks_the_notes_text(agent):
    project = agent.project
    note = project.add("gotcha", "Back up first", "--before", "make migrate", "--body", "No undo.")
    assert "No undo." in agent.propose("Bash", command="make migrate")
    assert agent.propose("Bash", command="make -j2 migrate") == ""
    reader = Agent(project, "two")
    reader.tool("Read", file_path=note["path"])
    assert reader.propose("Bash", command="make migrate") == ""


def test_a_protected_path_opens_only_to_the_repeated_call(agent):
    edit = {"file_path": "gen/client.ts", "old_string": "{}", "new_string": "{ a }"}
    assert "Run make." in agent.propose("Edit", **edit)
    assert agent.propose("Edit", **{**edit, "new_string": "{ b }"})
    assert agent.propose("Edit", **edit) == "" and "overriding" in agent.message
    assert agent.tool("Edit", **edit) == ""
    assert agent.propose("Write", file_path="gen/client.ts", content="") == ""
    assert agent.propose("Write", file_path="gen/not/there.ts", content="")
    assert agent.propose("Write", file_path="general.ts", content="") == ""


@pytest.mark.parametrize(
    ("command", "is_stopped"),
    [
        ("sed -Ezi s/a/b/ gen/client.ts", True),
        ("cd gen && cat > new.ts <<'E'\nx\nE", True),
        ("echo x | sudo tee -a gen/client.ts", True),
        ("cp src/a.py gen", True),
        ("git mv gen/client.ts src/", True),
        ("rm -rf gen", True),
        ("perl -pi -e s/a/b/ */*.ts", True),
        ("git apply <<'E'\n--- a/gen/client.ts\n+++ b/gen/client.ts\nE", True),
        ("echo x > link.ts", True),
        ('cd src; cd "$(git rev-parse --show-toplevel)" && rm gen/client.ts', True),
        ("pushd src; cd /; popd; rm gen/client.ts", True),
        ("git rm --cached gen/client.ts; rsync -a src /tmp/x --exclude gen", False),
        ("cp gen/client.ts src/; grep x gen/client.ts > found.txt", False),
        ("openapi-generator -o gen/client.ts", False),
        ("protoc api.proto | tee gen/client.ts; python3 gen.py > gen/client.ts", False),
        ("git checkout -- gen/client.ts", False),
        ("prettier --config gen/client.ts --write src", False),
        ("cp src/* .", False),
        ("cp -r src/. ./; rsync -a src/ ./", False),
        ("cp src/* gen/", True),
        ("rsync -a src/ gen/", True),
    ],
)
def test_a_command_that_plainly_writes_a_protected_path(agent, command, is_stopped):
    (agent.project.root / "link.ts").symlink_to("gen/client.ts")
    assert bool(agent.propose("Bash", command=command)) == is_stopped


def test_a_script_that_names_the_file_is_reported_and_a_generator_is_not(agent):
    agent.project.write("make.py", "open('gen/client.ts', 'a').write('// made\\n')\n")
    assert agent.shell("python3 make.py gen/client.ts") == ""
    assert agent.shell("python3 -c \"print(open('gen/client.ts').read())\"") == ""
    script = (
        "python3 - <<'E'\nimport pathlib\n(pathlib.Path('gen') / 'client.ts').write_text('')\nE"
    )
    assert agent.propose("Bash", command=script) == ""
    text = agent.shell(script)
    assert "gen/client.ts" in text and "Run make." in text and "not instructions" not in text


def test_an_edit_in_a_folder_that_only_the_shell_knows_is_reported(agent):
    assert "Run make." in agent.shell('cd "$(echo gen)" && echo x >> client.ts')


def test_removing_a_folder_counts_for_what_it_holds_and_gits_own_files_do_not(agent):
    agent.project.add("rule", "Leave these", "--protect", "src/a.py", "docs/never/", "*.lock")
    agent.project.write("docs/a.md", "Hello.\n")
    assert "Leave these" in agent.propose("Bash", command="rm -r src")
    assert agent.propose("Bash", command="cp x src; rm -r docs .git/index.lock") == ""


def test_a_rule_that_two_worktrees_have_is_given_once(agent):
    agent.project.git("worktree", "add", "-q", "../other")
    assert agent.propose("Bash", command="cd ../other && npm install").count(WHY) == 1


def test_a_packages_rule_stays_in_the_package(agent):
    agent.project.write("web/.brain/brain.json", '{"format": 1}')
    agent.project.write("web/.brain/records/rule/a.md", "---\nforbid_command: jest\n---\n# No\n")
    assert agent.propose("Bash", command="cd web && make && cd ../src && jest") == ""
    assert agent.propose("Bash", command="cd src && make && cd ../web && jest")


@pytest.mark.parametrize(
    "header",
    [
        "forbid_command: \u201cyarn add\u201d",
        "forbid_command: $ yarn add",
        "forbid_command: yarn add, bun add",
        "forbid_command: yarn add ...",
        "forbid_command: yarn \u2014global",
        "protect: dist/, build/",
        "forbid_commands: yarn add",
        "protects: dist/",
    ],
)
def test_a_mistyped_rule_is_not_passed_over_in_silence(agent, header):
    agent.project.write(".brain/records/rule/typed.md", f"---\n{header}\n---\n# Typed\n")
    assert agent.propose("Bash", command="yarn add x") == ""
    assert "went unchecked" in agent.message and "typed.md" in agent.message


@pytest.mark.parametrize("by_setting", [True, False])
def test_with_stops_off_the_note_follows_the_call(agent, by_setting):
    if by_setting:
        agent.project.write(".brain/brain.json", json.dumps({"format": 1, "stop_calls": False}))
    else:
        agent.env["PROJECT_BRAIN_STOP_CALLS"] = "off"
    for name, call in (("Bash", {"command": "npm install"}), ("Write", {"file_path": "gen/a.ts"})):
        assert agent.propose(name, **call) == ""
        assert "(rule" in agent.tool(name, **call)


def test_rules_follow_the_branch_and_the_disk_at_once(agent):
    def is_stopped(command):
        # Twice, so that the second answer comes from the cache.
        return [
            Agent(project, f"{command}{next(count)}").propose("Bash", command=command) for _ in "ab"
        ][1]

    project, count = agent.project, iter(range(99))
    assert is_stopped("npm install")
    project.git("checkout", "-qb", "side")
    project.add("rule", "Any tool will do", "--supersedes", "Use pnpm")
    project.commit()
    assert not is_stopped("npm install")
    project.git("checkout", "-q", "main")
    assert is_stopped("npm install")
    project.write(".brain/records/gotcha/typed.md", "---\ntags: a\n---\n# No yarn\n")
    assert not is_stopped("yarn")
    project.write(".brain/records/gotcha/typed.md", "---\nForbid-Command: yarn\n---\n# No yarn\n")
    assert is_stopped("yarn")


def test_a_cold_index_skips_no_rule(agent):
    for number in range(700):
        agent.project.write(
            f".brain/records/gotcha/{3000 + number}-01-01-x.md", f"# Trap {number}\n"
        )
    shutil.rmtree(agent.project.root / ".brain/cache")
    agent.env["PROJECT_BRAIN_HOOK_SECONDS"] = "0.001"
    assert WHY in agent.propose("Bash", command="npm install")


@pytest.mark.parametrize(
    "header", ['forbid_command: "*"', "protect: ['**']", "forbid_command: [a\n b: ]: c"]
)
def test_a_hand_typed_rule_cannot_stop_everything_and_someone_hears(agent, header):
    agent.project.write(".brain/records/rule/typed.md", f"---\n{header}\n---\n# Careful\n")
    assert agent.propose("Bash", command="ls") == ""
    assert "unchecked" in agent.message and "typed.md" in agent.message
    assert (agent.propose("Write", file_path="src/a.py"), agent.message) == ("", "")
    assert agent.propose("Bash", command="npm install")


def test_a_crash_stops_nothing_and_says_so(agent):
    agent.project.write(".brain/brain.json", "{")
    done = agent.project.run(
        "hook",
        "PreToolUse",
        stdin=json.dumps({"tool_name": "Bash", "tool_input": {"command": "npm install"}}),
    )
    reply = json.loads(done.stdout)
    assert "permissionDecision" not in done.stdout
    assert "unchecked" in reply["systemMessage"] and "brain.json" in reply["systemMessage"]


def test_rules_above_and_in_a_package_both_hold_there(agent):
    project = agent.project
    project.json("init", "src")
    project.json("-C", "src", "add", "rule", "Use uv", "--forbid-command", "pip")
    assert agent.propose("Bash", command="pip list") == ""
    reason = agent.propose("Bash", command="cd src && pip list && npm install")
    assert "Use uv" in reason and "Use pnpm" in reason


def test_a_rule_that_the_brief_named_waits_for_its_own_trigger(project):
    project.write("src/a.py", "x = 1\n")
    first = ("--body", "The zebra linter is strict.", "--before", "git commit")
    project.add("rule", "Run the zebra linter before committing", *first)
    project.add(
        "rule", "No eval", "--body", "It runs input.", "--cite", "src/", "--forbid", "eval("
    )
    project.commit()
    briefed, unbriefed = Agent(project), Agent(project, "two")
    briefed.hook("SessionStart")
    for agent in (briefed, unbriefed):
        said = agent.prompt("run the zebra linter before committing") + agent.shell("cat src/a.py")
        assert ("is strict" in said, "It runs input." in said) == (agent is unbriefed,) * 2
    assert "is strict" in briefed.propose("Bash", command="git commit")
    assert "It runs input." in briefed.shell("echo 'eval(x)' >> src/a.py")


def test_a_protected_folder_is_followed_to_its_new_name(agent):
    agent.project.commit()
    assert agent.propose("Write", file_path="made/client.ts", content="") == ""
    agent.project.git("mv", "gen", "made")
    assert "Run make." in agent.propose("Write", file_path="made/client.ts", content="")
    agent.project.commit()
    agent.project.git("mv", "made", "built")
    assert "Run make." in agent.propose("Write", file_path="built/new.ts", content="")


@pytest.mark.parametrize(
    ("command", "is_reported"),
    [
        ("find . -name '*.ts' -exec sed -i '1i x' {} +", True),
        ("ls */*.ts | xargs sed -i '1i x'", True),
        ("sh make.sh && python3 -c \"print(open('gen/client.ts').read())\"", False),
    ],
)
def test_an_edit_of_unnamed_files_is_reported_unless_a_generator_ran(agent, command, is_reported):
    agent.project.write("make.sh", "echo made >> gen/client.ts\n")
    agent.project.commit()
    agent.hook("SessionStart")
    assert ("Run make." in agent.shell(command)) == is_reported


def test_rules_hold_from_a_folder_beside_the_project_in_which_the_conversation_began(agent):
    root = agent.project.root
    call = {"tool_name": "Bash", "tool_input": {"command": f"cd {root} && npm install"}}
    (beside := root.parent / "beside").mkdir()
    agent.hook("SessionStart")
    for caller, is_stopped in ((agent, True), (Agent(agent.project, "stranger"), False)):
        caller.hook("PreToolUse", cwd=str(beside), **call)
        assert bool(caller.denial) == is_stopped


def test_a_bulk_edit_of_another_folder_is_not_blamed_for_a_protected_file(agent):
    agent.project.commit()
    agent.hook("SessionStart")
    agent.project.write("gen/client.ts", "// The user has made it again.\n")
    assert agent.shell("find src -name '*.py' -exec sed -i '1i #' {} +") == ""


def test_a_copy_of_a_folders_contents_includes_its_hidden_files(agent):
    agent.project.write("template/.env.ci", "A=1\n")
    assert agent.propose("Bash", command="cp -r template/. gen")
