"""From a connector's snapshot, through a pure plan, into the books."""
