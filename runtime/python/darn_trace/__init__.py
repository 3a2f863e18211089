"""The Python part of `darn trace`. It is loaded at every traced start, so it imports next to nothing."""
