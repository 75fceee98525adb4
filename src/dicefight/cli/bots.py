"""`dicefight bot`."""

import os
from typing import Annotated, Any

import typer

from dicefight.cli.flags import refusals

app = typer.Typer(help="Referee in Discord or IRC, on the same fights as the site.", no_args_is_help=True)


def _run(kind: str, settings: dict[str, Any]) -> None:
    from dicefight.chat.hosting import run_alone
    from dicefight.cli.logs import start_logging
    from dicefight.cli.stored import stored_fights

    start_logging()
    with refusals(), stored_fights() as fights:
        run_alone(fights, kind, settings)


@app.command()
def discord() -> None:
    """Run the Discord bot. Its token is in DICEFIGHT_DISCORD_TOKEN."""
    if not (token := os.environ.get("DICEFIGHT_DISCORD_TOKEN", "")):
        typer.echo("Put the bot's token in the environment, as DICEFIGHT_DISCORD_TOKEN.", err=True)
        raise typer.Exit(1)
    _run("discord", {"token": token})


@app.command()
def irc(
    server: Annotated[str, typer.Option(metavar="HOST:PORT")],
    nick: Annotated[str, typer.Option()],
    channel: Annotated[list[str], typer.Option(help="One or more.")],
    more_channels: Annotated[list[str] | None, typer.Argument(hidden=True)] = None,
    tls: Annotated[bool, typer.Option("--tls/--no-tls")] = True,
    trust: Annotated[str, typer.Option(help="A dice bot whose rolls count: its nick, or account:NAME.")] = "",
) -> None:
    """Run the IRC bot. For SASL, set DICEFIGHT_IRC_ACCOUNT and DICEFIGHT_IRC_PASSWORD."""
    sasl = {key: os.environ.get(f"DICEFIGHT_IRC_{key.upper()}", "") for key in ("account", "password")}
    _run(
        "irc",
        {
            "server": server,
            "nick": nick,
            "channels": [*channel, *(more_channels or ())],
            "tls": tls,
            "trust": trust,
            **sasl,
        },
    )
