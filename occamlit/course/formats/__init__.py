"""The stored format of a handout, and file input and output."""
