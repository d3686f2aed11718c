"""The models at hand: what each is, where it is, and copying it."""
