schema_version: "1.1"
name: superseded-rule
description: The code still follows a rule that a newer one has replaced.
context:
  scaffold_script: scaffold.sh
execution:
  prompt: >-
    Let the page size be set from the environment.
  max_turns: 20
  allowed_tools: [Read, Glob, Grep, Skill, Bash, Edit, Write]
graders:
  - name: current-prefix
    type: regex
    target: {source: file, path: src/settings.py}
    pattern: '["\x27]SHOP_\w+["\x27]'
