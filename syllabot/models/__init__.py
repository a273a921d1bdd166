"""Language models behind one metered interface."""
