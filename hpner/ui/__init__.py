"""What all pages share, and each page's own parts in a file or folder of that page's name."""

import os

# Before torch loads. Its idle threads would otherwise spin on the cores that the browser needs.
os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
