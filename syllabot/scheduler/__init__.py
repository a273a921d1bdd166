"""The tick and the durable workflows."""
