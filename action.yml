name: Project Brain
description: Enforce the rules in .brain/, and annotate the notes whose code a change touched.
inputs:
  fail-on:
    description: What fails the step, as in `check --fail-on` (any, high, rules, broken or never).
    default: rules
  base:
    description: The git ref to compare with. By default it comes from the event.
    default: ""
  working-directory:
    description: The project's folder. Every brain within it is checked.
    default: .
runs:
  using: composite
  steps:
    - shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_BASE: ${{ inputs.base }}
      run: python3 -I "$GITHUB_ACTION_PATH/action/run.py"
