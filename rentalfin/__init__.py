"""An owner's own books for vacation rentals that someone else manages."""
