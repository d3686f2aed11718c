"""What a dictionary is made of: the file of names, their spelling, and the search for them."""
