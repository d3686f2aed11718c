"""What training minimizes. A new objective goes in `losses.py`."""
