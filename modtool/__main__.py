from modtool.cli import main

main(prog_name="modtool")
