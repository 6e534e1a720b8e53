name: Lineage gate
description: Fails a pull request that breaks a table, a column or a job, and says whom the change reaches.

inputs:
  path:
    description: The folder to scan.
    default: .
  since:
    description: The commit to compare with. On a pull request, HEAD is the merge commit and its first parent the base.
    default: HEAD^1
  dialect:
    description: The SQL dialect. By default it is worked out.
    default: ""
  comment:
    description: Whether to comment on the pull request, which needs the permission to write to pull requests.
    default: "true"
  fail-on:
    description: "`breaking`, `removal` to fail for a removed job too, or `never`. An error of the scan always fails."
    default: breaking
  token:
    description: The token for the comment.
    default: ${{ github.token }}

outputs:
  exit-code:
    description: That of `lineage analyze --since`.
    value: ${{ steps.compare.outputs.exit-code }}
  output-dir:
    description: The folder with changes.json, changes.md, changes.sarif and the report.
    value: ${{ steps.compare.outputs.output-dir }}

# Values reach the scripts as variables of the environment, so that none is read as shell code.
runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v5
      with: {python-version: "3.12", update-environment: false}

    - id: install
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      # Without -I, a venv.py or a pip.py in the pull request would be run.
      run: |
        "$PYTHON" -I -m venv "$RUNNER_TEMP/lineage-venv"
        "$RUNNER_TEMP/lineage-venv/bin/python" -I -m pip install --quiet \
          --constraint "$GITHUB_ACTION_PATH/constraints.txt" "$GITHUB_ACTION_PATH"

    - id: compare
      shell: bash
      env:
        FOLDER: ${{ inputs.path }}
        SINCE: ${{ inputs.since }}
        DIALECT: ${{ inputs.dialect }}
      run: |
        out=$(mktemp -d "$RUNNER_TEMP/lineage-out.XXXXXX")
        code=0
        "$RUNNER_TEMP/lineage-venv/bin/lineage" analyze --since="$SINCE" ${DIALECT:+"--dialect=$DIALECT"} \
          --format=github --output-dir="$out" -- "$FOLDER" >"$out.annotations" 2>"$out.log" || code=$?
        # The log quotes the repository's names, which must not pass for workflow commands.
        pause=$(od -An -N16 -tx1 /dev/urandom | tr -d ' \n')
        echo "::stop-commands::$pause"
        cat "$out.log"
        echo "::$pause::"
        cat "$out.annotations"
        if [ -f "$out/changes.md" ]; then
          cat "$out/changes.md" >>"$GITHUB_STEP_SUMMARY"
        elif [ "$code" -le 2 ]; then
          code=70
        fi
        printf 'exit-code=%s\noutput-dir=%s\n' "$code" "$out" >>"$GITHUB_OUTPUT"

    - id: comment
      if: inputs.comment == 'true' && github.event.pull_request
      shell: bash
      env:
        GH_TOKEN: ${{ inputs.token }}
        NUMBER: ${{ github.event.pull_request.number }}
        OUT: ${{ steps.compare.outputs.output-dir }}
      run: |
        [ -f "$OUT/changes.md" ] || exit 0
        issues="repos/$GITHUB_REPOSITORY/issues"
        ours='.[] | select(.user.type == "Bot" and (.body | startswith("<!-- lineage-pipeline -->"))) | .id'
        earlier=$(gh api --paginate "$issues/$NUMBER/comments" --jq "$ours" | tail -n 1) || earlier=
        if [ -n "$earlier" ]; then
          request=(--method PATCH "$issues/comments/$earlier")
        elif grep -qxF '**No change.**' "$OUT/changes.md"; then
          exit 0
        else
          request=(--method POST "$issues/$NUMBER/comments")
        fi
        gh api --silent "${request[@]}" --field "body=@$OUT/changes.md" ||
          echo "::warning title=Lineage::The comment was refused, as it is for a fork. The job's summary has it."

    - id: verdict
      shell: bash
      env:
        CODE: ${{ steps.compare.outputs.exit-code }}
        FAIL_ON: ${{ inputs.fail-on }}
      run: |
        case "$FAIL_ON:$CODE" in
          breaking:[02] | removal:0 | never:[012]) ;;
          breaking:* | removal:* | never:*) exit "$CODE" ;;
          *) echo "::error title=Lineage::fail-on must be breaking, removal or never." && exit 64 ;;
        esac
