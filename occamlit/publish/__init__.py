"""Convert the book's pages into a website, notebooks and a PDF. Chapters never import this."""
