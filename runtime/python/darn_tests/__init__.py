"""The warm worker of `darn fix`. It takes over a test command's Python as that starts. See docs/architecture.md."""
