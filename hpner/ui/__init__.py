"""What the pages share: the selection, the controls, and the components that follow a drag."""

import os

# Before torch loads. Its idle threads would otherwise spin on the cores that the browser needs.
os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
