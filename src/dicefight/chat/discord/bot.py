"""The Discord bot. Buttons and forms are answered from their ids alone, so they work after a restart."""

import asyncio
import logging
import re
from collections.abc import Sequence
from typing import Any

import discord
from discord import Interaction, InteractionType, app_commands

from dicefight.chat import buttons
from dicefight.chat.announcer import Announcer
from dicefight.chat.conversation import Conversation, guarded
from dicefight.chat.discord import text
from dicefight.chat.discord.commands import add_commands
from dicefight.chat.messages import Button, Heard, Message, Reply
from dicefight.core.errors import DicefightError
from dicefight.service.chat.bots import DiscordSettings
from dicefight.service.chat.holds import Person
from dicefight.service.context import Fights

_log = logging.getLogger(__name__)
_MENTION = re.compile(r"<@!?(\d{1,20})>")
_LONGEST_WAIT = 900


class DiscordBot:
    def __init__(self, fights: Fights, settings: DiscordSettings) -> None:
        self.status = "connecting"
        self.talk = Conversation(fights, "discord", "/")
        self._token = settings.token.strip()
        self._announcer = Announcer(self.talk, self)
        discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False
        self._client = _Client(
            self, intents=discord.Intents(guilds=True), allowed_mentions=discord.AllowedMentions.none()
        )
        self.tree = app_commands.CommandTree(self._client)
        add_commands(self)

    async def run(self) -> None:
        """Runs the bot until it is cancelled, or Discord refuses its token.

        Once logged in, the library reconnects by itself.
        """
        async with self._client:
            await self._log_in()
            announcing = asyncio.create_task(self._announcer.run())
            try:
                await self._client.connect()
            finally:
                announcing.cancel()

    async def _log_in(self) -> None:
        wait = 5
        while True:
            try:
                await self._client.login(self._token)
                await self.tree.sync()
            except discord.LoginFailure:
                raise DicefightError(
                    "Discord refused the bot's token. Make a new one in its developer portal."
                ) from None
            except (OSError, discord.HTTPException) as error:
                self.status = f"not connected ({error}); trying again"
                _log.warning("Discord: %s.", self.status)
                await asyncio.sleep(wait := min(2 * wait, _LONGEST_WAIT))  # too many logins would reset the token
            else:
                self.status = f"connected. Invite it with {self._invitation()}"
                _log.info("Discord: %s", self.status)
                return

    def _invitation(self) -> str:
        needs = discord.Permissions(
            view_channel=True, send_messages=True, create_public_threads=True, send_messages_in_threads=True
        )
        return discord.utils.oauth_url(self._client.application_id or 0, permissions=needs)

    def heard(self, interaction: Interaction, said: str) -> Heard:
        here, parent = str(interaction.channel_id), getattr(interaction.channel, "parent_id", None)
        data: Any = interaction.data or {}
        users = data.get("resolved", {}).get("users", {})

        def find(word: str) -> Person | None:
            if not (mention := _MENTION.fullmatch(word)):
                return None
            user = users.get(mention[1], {})
            return Person(user.get("global_name") or user.get("username") or "another player", (mention[1],))

        who = Person(interaction.user.display_name, (str(interaction.user.id),))
        return Heard(who, said, str(parent) if parent else here, here if parent else "", find)

    async def obey(self, interaction: Interaction, said: str) -> None:
        await interaction.response.defer(ephemeral=True, thinking=True)
        reply = await asyncio.to_thread(self.talk.hear, self.heard(interaction, said))
        if not await self._answer(interaction, reply):
            await interaction.delete_original_response()

    async def _answer(self, interaction: Interaction, reply: Reply) -> bool:
        """Whether any of it was private."""
        self._announcer.news.set()
        if reply.later:
            reply = await asyncio.to_thread(guarded, reply.later)
        try:
            for message in reply.public:
                await self.post(str(interaction.channel_id), message)
        except discord.Forbidden:
            reply.private.append(Message.of("I may not post in this channel. Give me Send Messages here."))
        for message in reply.private:
            *first, last = text.formatted(message)
            for part in first:
                await interaction.followup.send(part, ephemeral=True)
            await interaction.followup.send(last, ephemeral=True, view=_view(message.buttons))
        return bool(reply.private)

    async def pressed(self, interaction: Interaction, command: str, typed: str = "") -> None:
        heard, verb = self.heard(interaction, command), command.partition(" ")[0]
        if verb == buttons.COMPOSE and not typed:
            try:
                move = (await asyncio.to_thread(self.talk.pressed, heard))[2]
            except DicefightError as error:
                await interaction.response.send_message(text.formatted(Message.of(str(error)))[0], ephemeral=True)
            else:
                await interaction.response.send_modal(_form(command, move))
            return
        await interaction.response.defer()
        if verb in (buttons.PRESS, buttons.COMPOSE):
            await self._answer(interaction, await asyncio.to_thread(self.talk.press, heard, typed))
        else:
            await self._answer(interaction, await asyncio.to_thread(self.talk.hear, heard))

    async def open_room(self, channel: str, title: str, subject: str) -> str:
        """Opens a thread, or the channel itself where the bot may not make one."""
        try:
            place = await self._client.fetch_channel(int(channel))
            if not isinstance(place, discord.TextChannel):
                return channel
            name = title.encode("utf-16-le")[:198].decode("utf-16-le", errors="ignore")
            return str((await place.create_thread(name=name, type=discord.ChannelType.public_thread)).id)
        except discord.Forbidden:
            return channel

    async def post(self, room: str, message: Message) -> None:
        place, parts = self._client.get_partial_messageable(int(room)), text.formatted(message)
        pinged = discord.AllowedMentions(
            everyone=False, roles=False, users=[discord.Object(int(each.identities[0])) for each in message.pings[:100]]
        )
        for number, part in enumerate(parts, 1):
            nonce: Any = f"{message.key}-{number}"[-25:] if message.key else None  # a second send of it counts once
            await place.send(
                part, allowed_mentions=pinged, nonce=nonce, view=_view(message.buttons if number == len(parts) else ())
            )


class _Client(discord.Client):
    def __init__(self, bot: DiscordBot, **options: Any) -> None:
        super().__init__(**options)
        self._bot = bot

    async def on_interaction(self, interaction: Interaction) -> None:
        data: Any = interaction.data
        if interaction.type is InteractionType.component:
            await self._bot.pressed(interaction, data["custom_id"])
        elif interaction.type is InteractionType.modal_submit:
            inputs = [each for row in data["components"] for each in row.get("components") or [row["component"]]]
            values = {each["custom_id"]: each.get("value") or "" for each in inputs}
            await self._bot.pressed(interaction, data["custom_id"], f"{values['move']} | {values['emote']}")


def _view(offered: Sequence[Button]) -> discord.ui.View:
    view = discord.ui.View(timeout=None)
    for number, each in enumerate(offered):
        style = discord.ButtonStyle.secondary if number else discord.ButtonStyle.primary
        view.add_item(discord.ui.Button(label=each.label[:40], custom_id=each.command, style=style))
    view.stop()  # so that the library does not keep it
    return view


def _form(command: str, move: str) -> discord.ui.Modal:
    form = discord.ui.Modal(title="Your move", custom_id=command)
    form.add_item(discord.ui.TextInput(label="Move", custom_id="move", default=move[:4000] or "emote"))
    form.add_item(discord.ui.TextInput(label="Emote", custom_id="emote", style=discord.TextStyle.long, required=False))
    form.stop()
    return form
