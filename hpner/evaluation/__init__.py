"""What a tagger does on labelled text. One `Evaluator` keeps what is slow to find."""
