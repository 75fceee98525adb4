"""A tournament that has started, driven through the service."""

from dicefight.service.background.scheduler import Scheduler
from dicefight.service.play import moves
from dicefight.service.setting_up import challenges
from dicefight.service.tournaments import entering, organising, running
from dicefight.service.tournaments.organising import OPERATOR
from dicefight.service.tournaments.overview import overview
from dicefight.service.tournaments.plans import BracketPlan, Entry, Plan

FOUR = ("Ana", "Bo", "Cy", "Di")  # seeded in this order, so Ana meets Di and Bo meets Cy


def entry(name, **others):
    return Entry.model_validate(
        {"bracket": "", "name": name, "race": "elf", "weapon": "bow", "availability": "any", **others}
    )


class Event:
    def __init__(self, fights, names=FOUR, rules="armed", **plan):
        self.fights, self.community = fights, fights.community
        self.id = organising.create(
            self.community, OPERATOR, Plan(name="Midwinter"), [BracketPlan(rules=rules, **plan)]
        )
        self.at, self.entered = (fights, OPERATOR, self.id, ""), {}
        for name in names:
            self.enter(name)
        running.start(*self.at, "hand", order=names)

    def enter(self, name):
        self.entered[name] = entering.enter(self.community, OPERATOR, self.id, entry(name, player=f"{name}'s player"))

    @property
    def bracket(self):
        return overview(self.community, self.id).brackets[0]

    def bout(self, key):
        return next(each for each in self.bracket.bouts if each.key == key)

    def ticket(self, key, name):
        return self.fights.ticket(entering.seat_token(self.fights, self.entered[name].token, self.bout(key).fight))

    def begin(self, key, names=None):
        for name in names or self.bout(key).fighters:
            challenges.accept(self.fights, self.ticket(key, name))
        return running.give_the_order(*self.at, key)

    def lose(self, key, name):
        self.begin(key)
        moves.play(self.fights, self.ticket(key, name), name, "yield", None)
        Scheduler(self.fights).do_rounds()

    def put_out(self, name, status="withdrawn"):
        entering.decide(self.fights, OPERATOR, self.entered[name].entrant.id, status, "a reason")
