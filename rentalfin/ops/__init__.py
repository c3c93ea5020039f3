"""Running rentalfin: its folder, its database and its processes."""
