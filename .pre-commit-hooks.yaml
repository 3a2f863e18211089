- id: darn
  name: darn
  description: Run the tests on the commit, and offer a repair if they fail. Give the test command in `args`, after `--`.
  # Only failing tests stop a push, and never a failure of darn's own.
  entry: sh -c 'darn hook run "$@"; [ $? != 1 ]' darn
  language: system
  stages: [post-commit, pre-push]
  always_run: true
  pass_filenames: false
  verbose: true
