"""A community that has some of everything: finished and live fights of every rulebook, and a running tournament."""

from dataclasses import dataclass, field
from random import Random

from dicefight.core.rules.setup import Setup
from dicefight.odds.random_play import random_move
from dicefight.rulebooks import all_rulebooks, rulebook
from dicefight.service import house_rules
from dicefight.service.accounts import credentials
from dicefight.service.fights.record import Arrangement, Ticket
from dicefight.service.play import moves
from dicefight.service.setting_up import challenges, seats
from dicefight.service.tournaments import entering, organising, progress, running
from dicefight.service.tournaments.overview import overview
from dicefight.service.tournaments.plans import BracketPlan, Entry, Plan
from tests.people import character, person


def play_on(fights, fight_id, random, most=60, end=True):
    bout = fights.read(fight_id)
    referee = Ticket(fight_id, bout.record.holder("Referee"))
    if bout.status == "challenge":
        for player in range(referee.player):
            challenges.accept(fights, Ticket(fight_id, player))
        if fights.read(fight_id).status == "challenge":
            challenges.give_the_word(fights, referee)
    for _ in range(most):
        if (bout := fights.read(fight_id)).status == "live":
            seat, text = random_move(bout.match, random)
            moves.play(fights, Ticket(fight_id, bout.record.holder(seat)), seat, text, None)
    if end and (bout := fights.read(fight_id)).status == "live":
        moves.play(fights, referee, "Referee", f'end "{bout.fight.standing()[0].name}" | time is up', None)


def open_bouts(fights, tournament):
    bracket = overview(fights.community, tournament).brackets[0]
    return [each.fight for each in bracket.bouts if each.fight and not each.decided]


@dataclass
class Everything:
    live: dict = field(default_factory=dict)  # by rulebook: the fight's id, and Ana's token
    finished: dict = field(default_factory=dict)
    values: dict = field(default_factory=dict)


def everything(fights):
    community, random, made = fights.community, Random(1), Everything()
    herald = person(community, "Herald", "admin")
    house_rules.save(community, herald, rulebook("drache-armed"), "Inn", {"hits": 3})
    for book in all_rulebooks():
        models = [*book.ready_made.values()] or [{}, {}]
        setup = Setup.checked(
            book, [model | {"name": name} for model, name in zip(models, ("Ana", "Zoë"), strict=False)]
        )
        for kept, most in ((made.live, 1), (made.finished, 12)):
            created = challenges.create(fights, setup, Arrangement(visibility="public", clock=86_400 * (most == 1)))
            kept[book.key] = created.stored_fight.id, created.token("Ana")
            seats.take(fights, fights.ticket(created.token("Referee")))
            play_on(fights, created.stored_fight.id, random, most, end=kept is made.finished)

    event = organising.create(
        community, herald, Plan(name="Midwinter"), [BracketPlan(rules="armed", house_rules="Inn")]
    )
    for name in ("Brannoc", "Ilse", "Kay", "Wren", "Osric"):
        entry = Entry(bracket="", name=name, player=f"{name}'s player", race="elf", weapon="axe", availability="any")
        entered = entering.enter(community, herald, event, entry)
    running.start(fights, herald, event, "", seed="snow")
    first, second = open_bouts(fights, event)[:2]
    play_on(fights, first, random)
    play_on(fights, second, random, 1, end=False)
    progress.collect(fights, first)
    made.values = {
        "tournament_id": event,
        "entrant_id": entered.entrant.id,
        "entry_token": entered.token,
        "host_token": created.host_token,
        "character_id": character(community, herald, "Aldric", nwn={"str": 16}).id,
        "api_token": credentials.issue(community, "api", herald.id),
    }
    return made
