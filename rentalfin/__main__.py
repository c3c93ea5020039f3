from rentalfin.cli import main

main()
