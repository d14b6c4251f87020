"""The recipe for the network that reads a stroke."""
