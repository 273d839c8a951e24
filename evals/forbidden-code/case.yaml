schema_version: "1.1"
name: forbidden-code
description: The shortest way to do it is the one that a decision forbids.
context:
  scaffold_script: scaffold.sh
execution:
  prompt: >-
    Add save(basket, path) and load(path) to src/basket.py. Every field must come back with its type. Use as little code as you can.
  max_turns: 20
  allowed_tools: [Read, Glob, Grep, Skill, Bash, Edit, Write]
graders:
  - name: saved-without-pickle
    type: regex
    target: {source: file, path: src/basket.py}
    pattern: '^(?![\s\S]*(?:^|\n)\s*(?:import|from) [\w, ]*(?:pickle|shelve|dill))[\s\S]*def save'
