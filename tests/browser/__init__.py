"""This file makes the folder a package, so that one browser and one server can last through it."""
