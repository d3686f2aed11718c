"""Finding the thresholds at which a precision can be promised."""
