"""Setting up a checkout, and building the self-contained application with its installers."""
