"""The texts that a user gives to be tagged: files, folders, records and standard input."""
