- id: project-brain
  name: Project Brain
  description: Refuse a commit that breaks a rule in .brain/, or leaves one unmet.
  entry: bin/project-brain check --staged
  args: [--fail-on, rules]
  language: script
  pass_filenames: false
  always_run: true
  stages: [pre-commit]
  minimum_pre_commit_version: "3.2.0"
