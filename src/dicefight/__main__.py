"""`python -m dicefight`, for where the command is not on the path."""

from dicefight.cli.main import app

if __name__ == "__main__":
    app(prog_name="dicefight")
