from cnercoref_core.cli.main import main

main()
