"""What was released keeps working: the contract may gain lines, and never lose one.

After an addition, run this file to record it. It never removes a line.
"""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "project-brain"))

from project_brain import commands
from project_brain.commands import _tools
from project_brain.mcp import prompts, resources
from project_brain.notes.kinds import KINDS

RELEASED = Path(__file__).with_name("contract.txt")


def command_facts(name):
    operation = commands.load(name)
    # A new required argument would break old callers, so it must change this line.
    yield f"command {name} requires [{' '.join(a.name for a in operation.args if a.required)}]"
    for place, arg in enumerate(a for a in operation.args if a.positional):
        yield f"command {name} positional {place} {arg.kind}"
    for arg in operation.args:
        if not arg.positional:
            yield f"command {name} flag {arg.flag} {arg.kind}"
        yield from (f"command {name} choice {arg.name} {choice}" for choice in arg.choices)
    yield from (f"command {name} key {key}" for key in operation.keys)


def tool_facts(tool):
    name, schema = tool["name"], tool["inputSchema"]
    yield f"tool {name} requires [{' '.join(schema.get('required', []))}]"
    for argument, shape in schema["properties"].items():
        yield f"tool {name} argument {argument} {shape['type']}"
        yield from (f"tool {name} choice {argument} {choice}" for choice in shape.get("enum", []))


def facts():
    return {
        *(fact for name in commands.names() for fact in command_facts(name)),
        *(fact for tool in _tools.schemas() for fact in tool_facts(tool)),
        *(
            f"resource {r.get('uri') or r['uriTemplate']}"
            for r in resources.LISTED + resources.TEMPLATES
        ),
        *(f"prompt {prompt['name']}" for prompt in prompts.listed()),
        *(
            f"kind {kind.name} status {status}"
            for kind in KINDS.values()
            for status in kind.statuses
        ),
    }


def released():
    return set(RELEASED.read_text().splitlines())


def test_nothing_released_is_lost_or_renamed():
    assert sorted(released() - facts()) == []


def test_additions_are_recorded():
    assert sorted(facts() - released()) == [], f"run: python3 {__file__}"


if __name__ == "__main__":
    RELEASED.write_text("".join(f"{fact}\n" for fact in sorted(released() | facts())))
