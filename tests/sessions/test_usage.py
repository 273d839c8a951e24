import json
import time

from project_brain.base import clock
from support.transcripts import Transcript

PERIODS = ("last_7_days", "last_30_days", "all_time")


def reply(talk, key, output=10, model="opus"):
    usage = {"input_tokens": 100, "output_tokens": output, "cache_read_input_tokens": 7}
    return talk.answer("Done.", id=key, model=model, usage=usage)


def cost(talk, dollars):
    totals = {"modelUsage": {"opus": {"costUSD": dollars}}, "totalCostUSD": dollars}
    return talk.append({"type": "cost-state", "startTime": 1000, **totals})


def day(days_ago):
    return clock.from_seconds(time.time() - days_ago * 86400)[:10]


def test_injected_characters_are_counted_by_brief_and_by_recall(project):
    project.write("a.py", "x = 1\n")
    project.add("gotcha", "Mind the gap", "--cite", "a.py")
    briefs = [project.context(), project.context("SubagentStart")]
    read = {"session_id": "two", "tool_name": "Read", "tool_input": {"file_path": "a.py"}}
    recalled = project.context("PostToolUse", **read)
    assert project.context("PostToolUse", **read) == ""
    assert project.json("usage")["last_7_days"]["injected"] == {
        "brief": {"times": 2, "characters": len("".join(briefs))},
        "recall": {"times": 1, "characters": len(recalled)},
    }


def test_each_message_counts_once_with_or_without_a_mirror(project):
    talk = reply(reply(Transcript(project.root), "a", output=1), "a")
    project.json("sync")
    reply(reply(talk, "a"), "b", model="haiku")
    reply(Transcript(project.root, "fork"), "a", output=0)
    used = project.json("usage")["all_time"]
    assert used["models"]["opus"] == {
        "messages": 1,
        "input_tokens": 100,
        "output_tokens": 10,
        "cache_read_tokens": 7,
        "cache_write_tokens": 0,
        "cost_usd": None,
    }
    assert (used["messages"], used["cost_usd"]) == (2, None)
    assert "$" not in project.run("usage").stdout
    project.json("sync")
    talk.path.unlink()
    assert project.json("usage")["all_time"] == used


def test_periods_and_dates(project):
    talks = [reply(Transcript(project.root, f"s{n}", n), f"m{n}") for n in (1, 20, 100)]
    middle = json.loads(talks[1].path.read_text())["timestamp"][:10]
    assert [project.json("usage")[period]["messages"] for period in PERIODS] == [1, 2, 3]
    one_day = project.json("usage", "--since", middle, "--until", middle)
    assert [one_day[period]["messages"] for period in PERIODS] == [0, 1, 1]
    assert project.error("usage", "--since", "01/02/2026")["code"] == "bad-date"
    assert "is after" in project.error("usage", "--since", day(1), "--until", day(5))["message"]


def test_running_costs_are_not_added_up_twice(project):
    cost(reply(Transcript(project.root, days_ago=20), "a"), 1.0)
    cost(reply(Transcript(project.root, "fork", days_ago=3), "b"), 1.5)
    cost(reply(Transcript(project.root, days_ago=1), "c"), 3.0)
    used = project.json("usage")
    assert [used[period]["cost_usd"] for period in PERIODS] == [2.5, 3.5, 3.5]
    assert "$3.50" in project.run("usage").stdout


def test_an_older_codex_repeats_its_counts(project, home):
    def counted(total):
        last = {"input_tokens": 100, "cached_input_tokens": 40, "output_tokens": 5}
        info = {"total_token_usage": {"total_tokens": total}, "last_token_usage": last}
        return "event_msg", {"type": "token_count", "info": info}

    rows = [("session_meta", {"id": "s", "cwd": str(project.root)})]
    rows += [("turn_context", {"model": "gpt"}), counted(105), counted(105), counted(210)]
    file = home / ".codex/sessions/2026/01/01/rollout-s.jsonl"
    file.parent.mkdir(parents=True)
    file.write_text("".join(json.dumps({"type": t, "payload": p}) + "\n" for t, p in rows))
    used = project.json("usage")["all_time"]["models"]["gpt"]
    assert (used["messages"], used["input_tokens"], used["cache_read_tokens"]) == (2, 120, 80)
