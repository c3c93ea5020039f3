"""From a free-text payment note to installments."""
