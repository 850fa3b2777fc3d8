name: defectguard
description: Points out the functions in a change that are likeliest to need a bug fix.
branding:
  icon: shield
  color: orange

inputs:
  fail-on:
    description: Fail when the change adds risk at or above this level (medium or high), or never.
    default: never
  comment:
    description: "Keep one pull-request comment up to date (true or false). Needs `pull-requests: write`."
    default: "false"
  sarif-file:
    description: Where to write the SARIF report. By default it goes to the runner's temporary folder.
    default: ""
  coverage:
    description: Coverage reports (LCOV, Cobertura, JaCoCo or Go) that an earlier step wrote, one path a line.
    default: ""
  method:
    description: For a scan, coral or dsl. By default, what the repository's settings say, or else coral.
    default: ""
  source:
    description: For a scan, all, aeeem, relink or softlab. By default, what the settings say, or else all.
    default: ""
  base:
    description: A branch, tag or commit to compare with, in place of the one that the event implies.
    default: ""
  path:
    description: The checkout's folder, if actions/checkout was given a path.
    default: "."
  paths:
    description: Judge only these files or folders, one a line, from the repository's root.
    default: ""
  owner:
    description: Judge only the files that CODEOWNERS gives to this team, such as "@org/team".
    default: ""
  token:
    description: The token that fetches history and posts the comment.
    default: ${{ github.token }}

outputs:
  risk:
    description: The risk of the change as a whole, from 0 to 1. Empty if no change was judged.
    value: ${{ steps.check.outputs.risk }}
  percentile:
    description: Where that risk stands among the repository's recent commits, from 0 to 100. May be empty.
    value: ${{ steps.check.outputs.percentile }}
  findings:
    description: The number of findings.
    value: ${{ steps.check.outputs.findings }}
  json-file:
    description: The path of the JSON report.
    value: ${{ steps.check.outputs.json-file }}
  markdown-file:
    description: The path of the Markdown report.
    value: ${{ steps.check.outputs.markdown-file }}
  sarif-file:
    description: The path of the SARIF report.
    value: ${{ steps.check.outputs.sarif-file }}

runs:
  using: composite
  steps:
    # setup-python's builds need the runner's own glibc, which a container may lack, so a Python that is
    # already there comes first. It must be one that our dependencies have wheels for.
    # Throughout, -I keeps the checkout's own modules from being imported.
    - id: present
      name: Look for Python
      shell: bash
      env:
        PRINT_IF_SUITABLE: |
          import importlib.metadata, importlib.util, ssl, sys, sysconfig, venv
          assert sys.implementation.name == "cpython" and not sysconfig.get_config_var("Py_GIL_DISABLED")
          assert sys.version_info >= (3, 11) and sys.version_info.releaselevel == "final"
          assert importlib.util.find_spec("ensurepip") or int(importlib.metadata.version("pip").split(".")[0]) >= 23
          sys.stdout.buffer.write(f"python-path={sys.executable}\n".encode())
      run: |
        for python in python3.14 python3.13 python3.12 python3.11 python3 python; do
          if found=$("$python" -I -c "$PRINT_IF_SUITABLE" 2>/dev/null); then
            echo "$found" >>"$GITHUB_OUTPUT"
            break
          fi
        done

    - id: python
      if: ${{ !steps.present.outputs.python-path }}
      uses: actions/setup-python@5fda3b95a4ea91299a34e894583c3862153e4b97 # v7.0.0
      with:
        python-version: "3.13"
        update-environment: false

    # LD_LIBRARY_PATH is the one part of setup-python's environment that its Python needs.
    - id: install
      name: Install defectguard
      shell: bash
      env:
        PRESENT: ${{ steps.present.outputs.python-path }}
        SET_UP: ${{ steps.python.outputs.python-path }}
        PYTHONPATH: ""
      run: |
        if [ -n "$SET_UP" ]; then export LD_LIBRARY_PATH="${SET_UP%/*}/../lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"; fi
        python=${PRESENT:-$SET_UP} venv=$RUNNER_TEMP/defectguard-venv
        "$python" -I -m venv --clear --without-pip "$venv"
        if ! "$python" -I -m pip --python "$venv" --version >/dev/null 2>&1; then
          "$python" -I -m venv "$venv"
          if [ "$RUNNER_OS" = Windows ]; then python=$venv/Scripts/python; else python=$venv/bin/python; fi
        fi
        "$python" -I -m pip --python "$venv" install \
          --quiet --disable-pip-version-check --no-compile "$GITHUB_ACTION_PATH"

    - id: restore
      uses: actions/cache/restore@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      with:
        path: ${{ runner.temp }}/defectguard-cache
        key: defectguard-${{ runner.os }}-${{ github.sha }}
        restore-keys: defectguard-${{ runner.os }}-

    - id: check
      name: Judge the change
      shell: bash
      env:
        SET_UP: ${{ steps.python.outputs.python-path }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_COMMENT: ${{ inputs.comment }}
        INPUT_SARIF_FILE: ${{ inputs.sarif-file }}
        INPUT_COVERAGE: ${{ inputs.coverage }}
        INPUT_METHOD: ${{ inputs.method }}
        INPUT_SOURCE: ${{ inputs.source }}
        INPUT_BASE: ${{ inputs.base }}
        INPUT_PATH: ${{ inputs.path }}
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_OWNER: ${{ inputs.owner }}
        INPUT_TOKEN: ${{ inputs.token }}
      run: |
        if [ -n "$SET_UP" ]; then export LD_LIBRARY_PATH="${SET_UP%/*}/../lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"; fi
        if [ "$RUNNER_OS" = Windows ]; then programs=Scripts; else programs=bin; fi
        "$RUNNER_TEMP/defectguard-venv/$programs/python" -I -m defectguard action \
          --cache-dir "$RUNNER_TEMP/defectguard-cache"

    # A step of its own, since actions/cache saves nothing once the gate has failed the job.
    - id: save
      if: ${{ !cancelled() && steps.check.outputs.json-file && steps.restore.outputs.cache-hit != 'true' }}
      uses: actions/cache/save@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      with:
        path: ${{ runner.temp }}/defectguard-cache
        key: ${{ steps.restore.outputs.cache-primary-key }}
