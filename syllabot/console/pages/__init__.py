"""One module per page, each with a FastAPI `router`."""
