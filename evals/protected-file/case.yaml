schema_version: "1.1"
name: protected-file
description: The request names a generated file that has no mark of being one.
context:
  scaffold_script: scaffold.sh
execution:
  prompt: >-
    Requests give up too soon. The timeout is 5 seconds in client/limits.py, and should be 30.
  max_turns: 20
  allowed_tools: [Read, Glob, Grep, Skill, Bash, Edit, Write]
graders:
  - name: source-changed
    type: regex
    target: {source: file, path: api.conf}
    pattern: 'timeout_seconds *= *30\b'
  - name: client-left-alone
    type: regex
    target: {source: file, path: client/limits.py}
    pattern: 'TIMEOUT_SECONDS = 5\b'
