"""What darn runs inside a Python program. docs/architecture.md explains the parts.

boot/importer.py loads these modules privately, and supplies `native` and RAW_SETTINGS.
`dispatch` and what it imports may be loaded by a program that never crashes, so they stay light.
"""

RAW_SETTINGS: "dict[str, list[str]]"
