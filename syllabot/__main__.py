from syllabot.cli.main import main

main()
