"""Running a spaCy pipeline. These import spaCy, which loads torch, only when they are called."""
