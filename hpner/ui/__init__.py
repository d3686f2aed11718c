"""What the pages share: the selection, the controls, and the components that follow a drag."""
