# Builds the static site on every push, and publishes that of the default branch.
# To switch it on: Settings, Pages, Source, "GitHub Actions".
name: Pages

on: [push, workflow_dispatch]

permissions:
  contents: read

# One run at a time for a branch, so that an older site never overtakes a newer one.
concurrency:
  group: pages-${{ github.ref }}
  cancel-in-progress: false

jobs:
  build:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - run: bash .ci/site public
      - uses: actions/upload-pages-artifact@v5
        with:
          path: public

  publish:
    # A repository has one address, and every installed page updates from it.
    if: github.ref == format('refs/heads/{0}', github.event.repository.default_branch)
    needs: build
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v5
