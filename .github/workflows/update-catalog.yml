# Imports upstream's new releases, and opens the result as a pull request for a person to review.
name: update-catalog

on:
  schedule:
    - cron: "17 5 * * 1"
  workflow_dispatch:

permissions:
  contents: read

concurrency: update-catalog

env:
  CATALOG: src/main/resources/io/iamend/catalog

jobs:
  # This job reads other projects' files, so its token cannot write.
  import:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    outputs:
      changed: ${{ steps.import.outputs.changed }}
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: "17"
          cache: maven
      - id: import
        run: |
          mkdir "$RUNNER_TEMP/update"
          scripts/import-catalog --update >"$RUNNER_TEMP/update/import.txt"
          git add "$CATALOG"
          git diff --cached >"$RUNNER_TEMP/update/catalog.patch"
          if [[ -s $RUNNER_TEMP/update/catalog.patch ]]; then
            echo changed=true >>"$GITHUB_OUTPUT"
          fi
      - uses: actions/upload-artifact@v4
        with:
          name: update
          path: ${{ runner.temp }}/update

  propose:
    needs: import
    if: needs.import.outputs.changed == 'true'
    runs-on: ubuntu-latest
    timeout-minutes: 10
    permissions:
      contents: write
      pull-requests: write
    env:
      GH_TOKEN: ${{ github.token }}
      BRANCH: update-catalog
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          name: update
          path: ${{ runner.temp }}/update
      - run: |
          body=$RUNNER_TEMP/body.md
          {
            echo "Each added permission is one that iamend may offer, so read the diff."
            echo "GitHub starts no checks for a workflow's pull request: close and reopen it to run them."
            echo
            sed -n 's/^Read /- /p' "$RUNNER_TEMP/update/import.txt"
          } >"$body"
          git apply --index --include="$CATALOG/*" "$RUNNER_TEMP/update/catalog.patch"
          git -c user.name='github-actions[bot]' \
            -c user.email='41898282+github-actions[bot]@users.noreply.github.com' \
            commit -m "Import upstream's new releases" -m "$(sed -n 's/^Read /- /p' "$RUNNER_TEMP/update/import.txt")"
          git push --force origin "HEAD:refs/heads/$BRANCH"
          if [[ -n $(gh pr list --head "$BRANCH" --state open --json number --jq '.[].number') ]]; then
            gh pr edit "$BRANCH" --body-file "$body"
          else
            gh pr create --head "$BRANCH" --title "Import upstream's new releases" --body-file "$body"
          fi
