"""Work in other processes: jobs, and the workers of a sweep."""
