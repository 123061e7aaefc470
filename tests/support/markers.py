import os

import pytest

needs_data = pytest.mark.skipif(
    not os.environ.get("ABSA_DATA"), reason="set ABSA_DATA to the public corpora's directory"
)
