# Codex ignores disable-model-invocation. This keeps the skill from its model.
policy:
  allow_implicit_invocation: false
