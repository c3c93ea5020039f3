"""From a source's statements to transactions: one line, one transaction."""
