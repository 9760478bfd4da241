"""The demo: a small claims assistant, and generated feedback on its answers."""
