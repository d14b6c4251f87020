"""The anomaly network's recipe."""
