"""What every layer needs: errors, locations, safe writes, the disk cache and workers."""
