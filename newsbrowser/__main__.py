from newsbrowser.cli import main

main()
