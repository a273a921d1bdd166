"""Public data sets live beside the checkout, never in it. Tests that need them skip when they are absent."""

import os
from pathlib import Path

import pytest

SHARED = Path(os.environ.get("SYLLABOT_SHARED", Path(__file__).parents[2] / "shared"))
needs_shared = pytest.mark.skipif(
    not SHARED.is_dir(), reason="the public data sets are not beside the checkout"
)
