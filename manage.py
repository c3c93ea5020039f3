#!/usr/bin/env python
from rentalfin.cli import main

if __name__ == "__main__":
    main()
