"""Building a wheel that runs a tagger without hpner or torch."""
