"""What is kept on disk: run folders, their trials, and the cache of generated codes."""
