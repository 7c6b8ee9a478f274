"""Parse the master of an assignment, and generate its handout and its solved notebook."""
