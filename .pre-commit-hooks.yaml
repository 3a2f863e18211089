- id: darn
  name: darn
  description: Run the tests on the commit, and offer a repair if they fail. Give the test command in `args`, after `--`.
  entry: darn hook run
  language: system
  stages: [post-commit, pre-push]
  always_run: true
  pass_filenames: false
  verbose: true
