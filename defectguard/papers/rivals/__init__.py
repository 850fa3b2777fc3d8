"""The methods that the papers compare CORAL and DSL with."""
