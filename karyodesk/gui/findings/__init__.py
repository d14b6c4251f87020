"""The Findings page: what recurs in the case, cell by cell, to be recorded or rejected."""
