"""One folder for each framework. Each has a `FRAMEWORK`: rows of rules, and code only for a real algorithm."""
