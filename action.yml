name: shaderproof
description: Show what a pull request does to Unity shaders, or check them against golden images, without Unity
branding:
  icon: image
  color: purple

inputs:
  mode:
    description: check compares with the goldens. diff compares with a Git revision, and requires no set-up.
    default: check
  base:
    description: For diff, the revision to compare with. The default is the base of the pull request or push.
    default: ""
  fail-on:
    description: For diff, whether the job fails on a new error, or on any difference.
    default: error
  working-directory:
    description: A directory of the project.
    default: .
  backend:
    description: cpu, gpu or both. The default is both on Linux, and cpu elsewhere.
    default: ""
  changed:
    description: Check only the cases that read a file changed since this Git ref.
    default: ""
  shard:
    description: Check only shard I of N, written I/N.
    default: ""
  merge:
    description: If true, merge the shards that earlier jobs uploaded instead of checking.
    default: "false"
  allow-paths:
    description: Directories outside the repository that cases may use, separated as in PATH.
    default: ""
  reports:
    description: The project's reports directory, from working-directory.
    default: reports
  artifact:
    description: The name of the artifact that contains the reports.
    default: shaderproof
  cache:
    description: If true, restore compiled code from earlier runs. Only a push or a scheduled run saves it.
    default: "true"

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v7
      with:
        python-version: "3.14"
        update-environment: false

    - id: install
      name: Install shaderproof
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
        SCRIPTS: ${{ runner.os == 'Windows' && 'Scripts' || 'bin' }}
      run: |
        "$PYTHON" -I -m venv "$RUNNER_TEMP/shaderproof"
        "$RUNNER_TEMP/shaderproof/$SCRIPTS/python" -I -m pip install --quiet "$GITHUB_ACTION_PATH"
        echo "command=$RUNNER_TEMP/shaderproof/$SCRIPTS/shaderproof" >> "$GITHUB_OUTPUT"

    - name: Install Mesa
      if: runner.os == 'Linux' && inputs.backend != 'cpu' && inputs.merge != 'true' && inputs.mode != 'diff'
      shell: bash
      env:
        COMMAND: ${{ steps.install.outputs.command }}
      run: |
        if ! "$COMMAND" doctor --backend gpu > /dev/null; then
          sudo=$(command -v sudo || true)
          $sudo apt-get update -qq
          $sudo apt-get install -y -qq --no-install-recommends libegl1 libgl1 libgl1-mesa-dri
        fi

    - if: inputs.merge == 'true'
      uses: actions/download-artifact@v8
      with:
        pattern: ${{ inputs.artifact }}-shard-*
        path: ${{ runner.temp }}/shaderproof-shards

    # The cache is outside the checkout, because its contents are executed.
    - id: cache
      if: inputs.cache == 'true' && inputs.merge != 'true' && !env.SHADERPROOF_CACHE
      uses: actions/cache/restore@v6
      with:
        path: ${{ runner.temp }}/shaderproof-cache
        key: shaderproof-${{ runner.os }}-${{ runner.arch }}-${{ inputs.mode }}-${{ inputs.artifact }}-${{ inputs.shard }}-${{ github.sha }}
        restore-keys: |
          shaderproof-${{ runner.os }}-${{ runner.arch }}-${{ inputs.mode }}-${{ inputs.artifact }}-${{ inputs.shard }}-
          shaderproof-${{ runner.os }}-${{ runner.arch }}-

    - id: base
      name: Fetch the base
      if: inputs.mode == 'diff'
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        BASE: ${{ inputs.base }}
        PULL_REQUEST_BASE: ${{ github.event.pull_request.base.sha }}
        PULL_REQUEST_HEAD: ${{ github.event.pull_request.head.sha }}
        BEFORE: ${{ github.event_name == 'push' && github.event.before || github.event.merge_group.base_sha }}
      run: |
        is_shallow() { [ "$(git rev-parse --is-shallow-repository)" = true ]; }
        find_commit() { git rev-parse --quiet --verify --end-of-options "$1^{commit}"; }
        fetch_commit() {
          find_commit "$1" && return
          local depth=""
          if is_shallow; then depth=--depth=1; fi
          git fetch --quiet --no-tags $depth --end-of-options origin "${1#origin/}" && find_commit FETCH_HEAD
        }

        if [ -z "$BASE" ]; then
          if [ "$PULL_REQUEST_HEAD" = "$(git rev-parse HEAD)" ]; then
            BASE=$PULL_REQUEST_BASE...
          elif [ -n "${BEFORE//0/}" ] && fetch_commit "$BEFORE" > /dev/null; then
            BASE=$BEFORE
          else # By default, a pull request is checked out as a merge into its first parent.
            BASE=$(git cat-file commit HEAD | sed -n '2s/^parent //p')
          fi
        fi
        name=${BASE%...}
        if [[ $BASE == *... || $BASE == *[~^]* ]] && is_shallow; then
          git fetch --quiet --no-tags --unshallow --filter=blob:none origin "$(git rev-parse HEAD)"
        fi
        commit=$(fetch_commit "${name:-HEAD}")
        if [[ $BASE == *... ]]; then commit=$(git merge-base "$commit" HEAD); fi

        git diff --shortstat "$commit" # downloads the files that a partial clone lacks
        if [ -n "$(ls -A "$(git rev-parse --git-common-dir)/lfs/objects" 2> /dev/null)" ]; then
          git lfs fetch origin "$commit"
        fi
        # shellcheck disable=SC2016
        COMMIT=$commit git submodule --quiet foreach '
          if id=$(git -C "$toplevel" rev-parse --quiet --verify "$COMMIT:$sm_path"); then
            git cat-file -e "$id" 2> /dev/null || git fetch --quiet --no-tags origin "$id"
          fi'
        echo "commit=$commit" >> "$GITHUB_OUTPUT"

    # Inputs reach the script as variables, so that none is read as shell code.
    - id: run
      name: Run shaderproof
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        COMMAND: ${{ steps.install.outputs.command }}
        MODE: ${{ inputs.mode }}
        BASE: ${{ steps.base.outputs.commit }}
        FAIL_ON: ${{ inputs.fail-on }}
        BACKEND: ${{ inputs.backend || (runner.os == 'Linux' && 'both' || 'cpu') }}
        CHANGED: ${{ inputs.changed }}
        SHARD: ${{ inputs.shard }}
        MERGE: ${{ inputs.merge }}
        REPORTS: ${{ inputs.reports }}
        SHADERPROOF_CACHE: ${{ env.SHADERPROOF_CACHE || format('{0}/shaderproof-cache', runner.temp) }}
        SHADERPROOF_ALLOW_PATHS: ${{ inputs.allow-paths || env.SHADERPROOF_ALLOW_PATHS }}
      run: |
        echo "suffix=${SHARD:+-shard-${SHARD/\//-of-}}" >> "$GITHUB_OUTPUT"
        echo "reports=$(pwd -W 2> /dev/null || pwd)/$REPORTS" >> "$GITHUB_OUTPUT"
        if [ "$MERGE" = true ]; then
          "$COMMAND" merge "$RUNNER_TEMP/shaderproof-shards"
        elif [ "$MODE" = diff ]; then
          "$COMMAND" diff "--fail-on=$FAIL_ON" "$BASE"
        elif [ "$MODE" != check ]; then
          echo "::error::The input 'mode' must be check or diff." && exit 2
        else
          "$COMMAND" check "--backend=$BACKEND" ${CHANGED:+"--changed=$CHANGED"} ${SHARD:+"--shard=$SHARD"}
        fi

    # Other events may have checked out an untrusted pull request, and some share the default branch's cache.
    - if: >-
        !cancelled() && steps.cache.outcome == 'success' && steps.cache.outputs.cache-hit != 'true'
        && (github.event_name == 'push' || github.event_name == 'schedule')
      uses: actions/cache/save@v6
      with:
        path: ${{ runner.temp }}/shaderproof-cache
        key: ${{ steps.cache.outputs.cache-primary-key }}

    - if: ${{ !cancelled() && steps.run.outputs.reports }}
      uses: actions/upload-artifact@v7
      with:
        name: ${{ inputs.artifact }}${{ steps.run.outputs.suffix }}
        path: ${{ steps.run.outputs.reports }}
        overwrite: true
