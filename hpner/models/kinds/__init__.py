"""A file for each kind of model. `registry.KINDS` lists them."""
