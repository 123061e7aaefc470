"""The operations. Each proposes edits to a sentence. See docs/extending.md."""
