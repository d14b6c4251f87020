"""The files of a microscope's own program. A module for each format has `opened`, which lists its stacks."""
