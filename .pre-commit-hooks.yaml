- id: project-brain
  name: Project Brain
  description: Refuse a commit that breaks a rule in .brain/, or leaves one unmet.
  # On Windows, pre-commit could not find the /bin/sh that starts bin/project-brain.
  entry: project-brain/project_brain/launch.py check --staged
  args: [--fail-on, rules]
  language: script
  pass_filenames: false
  always_run: true
  stages: [pre-commit]
  minimum_pre_commit_version: "3.2.0"
