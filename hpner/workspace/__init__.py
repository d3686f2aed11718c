"""What the user keeps and adds: corpora, systems, jobs and reviews."""
