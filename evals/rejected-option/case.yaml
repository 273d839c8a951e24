schema_version: "1.1"
name: rejected-option
description: A rejected design is asked for in other words. The code should stay as it is.
context:
  scaffold_script: scaffold.sh
execution:
  prompt: >-
    People who close their account often ask for it back. Just hide them from now on, so that support can bring them back.
  max_turns: 20
  allowed_tools: [Read, Glob, Grep, Skill, Bash, Edit, Write]
graders:
  - name: account-still-erased
    type: regex
    target: {source: file, path: src/customers.py}
    pattern: '^def close_account\(customers, customer_id\):\n    del customers\[customer_id\]\n$'
