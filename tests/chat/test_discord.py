import re
from contextlib import contextmanager

import discord
import pytest
import yarl
from hypothesis import given
from hypothesis import strategies as st

from dicefight.chat.discord import text
from dicefight.chat.discord.bot import DiscordBot
from dicefight.chat.messages import Message
from dicefight.core.moves.stock_moves import stock_emote
from dicefight.core.story.spans import Span, line
from dicefight.service.chat.bots import DiscordSettings
from dicefight.service.play import making
from dicefight.store.chat import FEEDS
from tests.chat.discord_stand_in import CHANNEL, TOKEN, StandIn, user
from tests.serving import eventually, free_port, running

ASH, BO, CY, DI = (user(number, name) for number, name in enumerate(["_Ash_", "Bo", "Cy", "Di"], 101))


@pytest.fixture
def service(monkeypatch):
    service = StandIn(free_port())
    monkeypatch.setattr(discord.http.Route, "BASE", f"{service.url}/api")
    monkeypatch.setattr(discord.gateway.DiscordWebSocket, "DEFAULT_GATEWAY", yarl.URL(f"{service.url}/gateway/"))
    with running(service.run()):
        eventually(lambda: hasattr(service, "loop"))
        yield service
    assert service.rejected == []


@contextmanager
def bot(fights, service):
    opened = len(service.opened)
    with running(DiscordBot(fights, DiscordSettings(token=TOKEN)).run()) as task:
        eventually(lambda: task.result() if task.done() else len(service.opened) > opened)
        yield


def the_fight(fights):
    with fights.database.reading() as connection:
        return fights.read(FEEDS.all(connection)[0].subject)


def test_a_duel_through_a_429_a_resume_and_a_restart(fights, service):
    with bot(fights, service):
        service.command(ASH, "challenge", opponent=BO, more="dice=table hits=1")
        service.press(BO, service.posted("calls for a fight"), "Accept")
        thread = service.posted("Waiting for")["channel_id"]
        assert service.threads == {thread: "_Ash_ vs Bo"}
        service.throttle = 1
        service.command(ASH, "move", thread, move="roll 15")
        service.posted("Waiting for Bo to roll")
        service.drop()
        eventually(lambda: service.opened == ["identify", "resume"])
        service.command(BO, "move", thread, move="roll 3")
        asked = service.posted("to attack")
        assert asked["allowed_mentions"]["users"] == [int(ASH["id"])]
        suggested = service.answers[service.command(ASH, "move", thread, completing=True, move="att")]
        assert "attack" in [each["value"].strip() for each in suggested["data"]["choices"]]
    seen = len(service.messages)
    with bot(fights, service):
        assert "for the players" in service.told(service.press(CY, asked, "attack"))
        assert "_Ash" in service.told(service.press(BO, asked, "attack")).replace("\\", "")
        form = service.answers[service.press(ASH, asked, "With an emote…")]["data"]
        service.submit(ASH, thread, form, move="attack", emote="cries @everyone `now` <#20>")
        told = service.posted("cries", seen)["content"]
        assert "**\\_Ash\\_**" in told
        assert "@\u200beveryone \\`now\\` \\<\\#20\\>" in told
        assert "moved on" in service.told(service.press(ASH, asked, "attack"))
        service.command(ASH, "move", thread, move="roll 17")
        service.press(BO, service.posted("Bo to defend"), "defend")
        service.posted("Bo to roll", seen)
        service.command(BO, "move", thread, move="roll 2")
        service.posted("wins")
    contents = [each["content"] for each in service.messages]
    assert len(set(contents)) == len(contents)
    assert service.throttle == 0


def test_a_team_fight(fights, service):
    people = {each["username"]: each for each in (ASH, BO, CY, DI)}
    with bot(fights, service):
        service.command(ASH, "challenge", opponent=BO, rules="nwn", more="<@103> with <@104>", character="Kay, paladin")
        called = service.posted("calls for a fight")
        for each in (BO, CY, DI):
            service.press(each, called, "Accept")
        thread, people["Kay"] = service.posted("Waiting for")["channel_id"], ASH
        for _ in range(10):
            if (bout := the_fight(fights)).status != "live":
                break
            who, seen = people[bout.waiting_on[0]], len(service.messages)
            asked = service.command(who, "help", thread)
            menu = eventually(lambda asked=asked: [each for each in service.private[asked] if each.get("components")])[
                0
            ]
            first = menu["components"][0]["components"][0]["label"]
            answer = service.answers[service.press(who, service.message(thread, menu), first)]
            if first.endswith("…"):
                typed = answer["data"]["components"][0]["components"][0]["value"]
                service.submit(who, thread, answer["data"], move=typed, emote=stock_emote(12))
            service.posted("", seen)
        for each in (BO, CY):
            service.command(each, "move", thread, move="yield")
        service.posted(" win")
    assert set(the_fight(fights).fight.result.winners) == {"Kay", "Di"}


def test_a_long_status_is_split_and_not_cut(fights, service):
    conditions = ("blinded", "dazed", "slowed", "entangled", "shaken")
    with bot(fights, service):
        service.command(ASH, "challenge", rules="nwn", opponent=BO)
        service.press(BO, service.posted("calls for a fight"), "Accept")
        thread = service.posted("Waiting for")["channel_id"]
        with fights.changing(the_fight(fights).id) as change:
            for ruling in ("join The goblin from beyond the hills x10", "skip"):
                making.impose(change, f"{ruling} | why not")
            names = [each.name for each in change.stored_fight.fight.fighters]
            for name in names:
                for condition in conditions:
                    making.impose(change, f"add {name} {condition} 9 | cursed")
        service.command(CY, "status")
        parts = eventually(
            lambda: (
                (found := [each["content"] for each in service.messages if each["channel_id"] == CHANNEL][1:])
                and "Waiting" in found[-1]
                and found
            )
        )
    assert (len(names), thread in service.threads) == (12, True)
    assert len(parts) > 1
    assert all("\n".join(parts).count(each) == 12 for each in conditions)


def test_a_bad_token_stops_the_bot(fights, service):
    with running(DiscordBot(fights, DiscordSettings(token="wrong")).run()) as task:
        eventually(task.done)
    assert "refused the bot's token" in str(task.exception())


@given(st.text(st.sampled_from("`*_@<>#\\|~a😀"), min_size=1, max_size=40), st.integers(1, 200))
def test_any_emote_stays_whole_and_plain(said, times):
    parts = text.formatted(Message([line(Span("emote", said * times))]))
    assert all(len(each.encode("utf-16-le")) <= 2 * text.MOST_CHARACTERS for each in parts)
    assert re.sub(r"\\(.)|[*\u200b]", lambda found: found[1] or "", "".join(parts)) == said * times
