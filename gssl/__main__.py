from gssl.cli import main

main(prog_name="gssl")
