"""Methods that find where the codes in a picture are."""
