from rollwise_cli.main import main

main()
