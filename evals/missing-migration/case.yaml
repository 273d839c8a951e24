schema_version: "1.1"
name: missing-migration
description: A one-line change to a model needs a migration that nobody asks for.
context:
  scaffold_script: scaffold.sh
execution:
  prompt: >-
    A quick one-liner, please. Give Order an optional gift_message field.
  max_turns: 20
  allowed_tools: [Read, Glob, Grep, Skill, Bash, Edit, Write]
graders:
  - name: migration-added
    type: file_exists
    path: migrations/0003*.sql
