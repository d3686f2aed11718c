"""What runs only inside a package, where this source lies under the package's own name."""
