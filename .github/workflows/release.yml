name: release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  # The build runs other people's code, so it has no right to publish.
  build:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-java@v4
        with:
          distribution: temurin
          java-version: "17"
      - name: Check that the tag names the project's version
        run: |
          version=$(mvn --batch-mode --quiet help:evaluate -Dexpression=project.version -DforceStdout)
          if [[ $GITHUB_REF_NAME != "v$version" ]]; then
            echo "The tag is $GITHUB_REF_NAME, but pom.xml says $version." >&2
            exit 1
          fi
      - run: mvn --batch-mode --no-transfer-progress verify
      - name: Write the checksums
        working-directory: target
        run: sha256sum iamend-*.tar.gz > SHA256SUMS
      - uses: actions/upload-artifact@v4
        with:
          name: release
          if-no-files-found: error
          path: |
            target/iamend-*.tar.gz
            target/SHA256SUMS

  publish:
    needs: build
    runs-on: ubuntu-latest
    timeout-minutes: 10
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: release
      - name: Publish the archive and its checksums
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum --check SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes iamend-*.tar.gz SHA256SUMS
