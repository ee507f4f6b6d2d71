# For a tag: attaches PIE's prebuilt archives to its release, and publishes the loops' own repository.
# The tag is the version in Cargo.toml, without a "v". The secret LOOPS_TOKEN must be able to push to <owner>/loops.
name: Release

on:
  push:
    tags: ['[0-9]+.[0-9]+.[0-9]+*']

permissions:
  contents: read

jobs:
  archives:
    uses: ./.github/workflows/archives.yml

  publish:
    needs: archives
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/download-artifact@v5
        with:
          path: dist
          merge-multiple: true
      - name: Check that the tag is the extension's version
        run: ls dist/php_poll-"$GITHUB_REF_NAME"_php*.zip
      # This comes first because it can be repeated, should the next step fail.
      - name: Publish the loops
        run: |
          scripts/split-loops "$RUNNER_TEMP/loops.git"
          gh auth setup-git
          git -C "$RUNNER_TEMP/loops.git" push --tags "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY_OWNER/loops.git" main
        env:
          GH_TOKEN: ${{ secrets.LOOPS_TOKEN }}
      - run: gh release create "$GITHUB_REF_NAME" dist/*.zip --verify-tag --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
