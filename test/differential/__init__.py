"""The differential test: generated programs must behave the same when they are
built with Linktune and without. See docs/internals/differential.md."""
