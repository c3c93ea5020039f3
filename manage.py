#!/usr/bin/env python
import sys

if __name__ == "__main__":
    # Many container images turn the bytecode cache off, which doubles the time that every command takes to start.
    sys.dont_write_bytecode = False

    from rentalfin.cli import main

    main()
