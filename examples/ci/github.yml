# Copy this to .github/workflows/darn.yml. It tests a pull request's last commit, and offers a repair if that fails.
name: darn
on: pull_request
permissions:
  contents: read
jobs:
  darn:
    runs-on: [self-hosted, linux] # with darn, and whatever the tests need, on PATH
    steps:
      - uses: actions/checkout@v4
        with:
          ref: ${{ github.event.pull_request.head.sha }}
          persist-credentials: false
      - name: Test, and repair
        run: darn hook run --trusted=0 --out="$RUNNER_TEMP/darn.jsonl" -- python3 -m pytest -q
      - name: Report
        if: failure()
        run: |
          darn report "$RUNNER_TEMP/darn.jsonl" --format=markdown >> "$GITHUB_STEP_SUMMARY"
          darn report "$RUNNER_TEMP/darn.jsonl" --out=darn.sarif
          darn report "$RUNNER_TEMP/darn.jsonl" --out=darn.html
      - uses: actions/upload-artifact@v4
        if: failure()
        with:
          name: darn
          path: |
            darn.sarif
            darn.html
