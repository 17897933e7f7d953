from scifields.cli import main

main()
