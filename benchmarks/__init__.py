"""Speed and accuracy targets. Each script prints what it measured, and fails if it is short."""
