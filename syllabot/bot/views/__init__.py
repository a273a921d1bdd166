"""Pure functions from stored things to replies."""
