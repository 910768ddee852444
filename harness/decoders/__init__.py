"""Real decoders, one adapter a file. Each returns bytes, so a character set never counts as a failure."""
