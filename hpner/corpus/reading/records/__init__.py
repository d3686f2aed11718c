"""Records with a text and its labels, whichever tool wrote them and whichever format holds them."""
