from perfadvisory.cli import main

main()
