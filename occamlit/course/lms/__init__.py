"""Find the submitted notebooks of a class, and align each with its master."""
