"""The slash commands. Each only writes the line that the conversation reads."""

import asyncio
from collections.abc import Iterable
from typing import Any, Protocol

import discord
from discord import Interaction, app_commands

from dicefight.chat.conversation import Conversation
from dicefight.chat.messages import Heard
from dicefight.rulebooks import KEYS

# What each does, and what may follow it.
_PLAIN = {
    "decline": ("Decline a challenge, or take yours back", ""),
    "status": ("How the fight stands", ""),
    "help": ("The moves that you can make now", ""),
    "odds": ("Each fighter's chance", ""),
    "hint": ("Weigh your moves", ""),
    "page": ("The fight's page, and your own link to it", ""),
    "roll": ("Roll dice", "Like 1d20+6 dex save"),
    "link": ("Link yourself to your account on the site", "The code from your account's page"),
    "watch": ("Bring a tournament or a fight into this channel", "A tournament's name, or a fight's link"),
    "withdraw": ("Withdraw from the tournament", "The character or bracket"),
    "check-in": ("Check in to the tournament", ""),
    "bracket": ("How the tournament stands", "One bracket's name"),
    "approve": ("Organiser: approve all the entries", ""),
    "start": ("Organiser: start a bracket", "Its name"),
    "order": ("Organiser: begin the bouts whose fighters have stepped out", "One bout, like R1-2"),
    "result": ("Organiser: record a result", "The bout and the winner, like R1-2 Ana"),
}


def _suggested(texts: Iterable[str]) -> list[app_commands.Choice[str]]:
    return [app_commands.Choice(name=each, value=each) for each in texts if len(each) <= 100][:25]


class CommandTarget(Protocol):
    """What the commands need of the bot."""

    tree: app_commands.CommandTree[Any]
    talk: Conversation

    def heard(self, interaction: Interaction, text: str, /) -> Heard: ...

    async def obey(self, interaction: Interaction, text: str, /) -> None: ...


def _add_plain(bot: CommandTarget, name: str, about: str, follows: str) -> None:
    async def bare(interaction: Interaction) -> None:
        await bot.obey(interaction, name)

    @app_commands.describe(text=follows or about)
    async def with_text(interaction: Interaction, text: str = "") -> None:
        await bot.obey(interaction, f"{name} {text}")

    bot.tree.command(name=name, description=about)(with_text if follows else bare)


def add_commands(bot: CommandTarget) -> None:
    for name, (about, follows) in _PLAIN.items():
        _add_plain(bot, name, about, follows)

    async def characters(interaction: Interaction, typed: str) -> list[app_commands.Choice[str]]:
        return _suggested(await asyncio.to_thread(bot.talk.characters_of, bot.heard(interaction, typed)))

    async def moves(interaction: Interaction, typed: str) -> list[app_commands.Choice[str]]:
        return _suggested(await asyncio.to_thread(bot.talk.completions, bot.heard(interaction, typed)))

    @bot.tree.command(description="Challenge someone to a fight")
    @app_commands.choices(rules=_suggested(KEYS))
    @app_commands.autocomplete(character=characters)
    @app_commands.describe(
        opponent="Leave it out to fight the computer",
        character="A name, one of your stored characters, or a ready-made",
        more="More opponents, then with and your allies; and terms, like hits=5 or referee=@someone",
    )
    async def challenge(
        interaction: Interaction,
        opponent: discord.User | None = None,
        rules: str = KEYS[0],
        character: str = "",
        more: str = "",
    ) -> None:
        whom = opponent.mention if opponent else "" if "<@" in more.partition("with")[0] else "computer"
        await bot.obey(interaction, f"challenge {whom} {more} {rules}" + (f" as {character}" if character else ""))

    @bot.tree.command(description="Accept a challenge, or step out for a bout")
    @app_commands.autocomplete(character=characters)
    async def accept(interaction: Interaction, character: str = "") -> None:
        await bot.obey(interaction, f"accept as {character}" if character else "accept")

    @bot.tree.command(description="Make a move, ask for a take-back, or give a ruling")
    @app_commands.autocomplete(move=moves)
    @app_commands.describe(emote="What your character does, or the reason for a ruling")
    async def move(interaction: Interaction, move: str, emote: str = "") -> None:
        await bot.obey(interaction, f"{move} | {emote}" if emote else move)

    @bot.tree.command(description="Sign up for this channel's tournament")
    @app_commands.autocomplete(name=characters)
    async def enter(
        interaction: Interaction, name: str, race: str, weapon: str, availability: str, bracket: str = ""
    ) -> None:
        await bot.obey(
            interaction,
            "enter " + ";".join(each.replace(";", ",") for each in (name, race, weapon, bracket, availability)),
        )

    @bot.tree.command(description="Organiser: say who plays an entrant or a fighter")
    async def seat(interaction: Interaction, name: str, player: discord.User) -> None:
        await bot.obey(interaction, f"seat {name} {player.mention}")
