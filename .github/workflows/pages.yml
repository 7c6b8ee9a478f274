# Builds the site and puts it on the gh-pages branch, where Colab and Binder also find the
# notebooks. In the repository's settings, under Pages, choose "Deploy from a branch: gh-pages".
name: Publish the site

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: write

concurrency: pages

jobs:
  publish:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version-file: .python-version
      - run: make book
      - run: pipx run ghp-import --no-jekyll --no-history --push _build/html
