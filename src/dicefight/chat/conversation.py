"""From a line of chat to the service, and its reply."""

import logging
import re
from collections.abc import Callable, Mapping
from dataclasses import replace

from dicefight.chat import buttons, challenging, fighting, organising
from dicefight.chat.messages import Heard, Message, Reply
from dicefight.chat.parley import Parley
from dicefight.core import menu, rulings
from dicefight.core.errors import DicefightError
from dicefight.core.grammar import said_verb
from dicefight.core.names import has_speaker
from dicefight.core.pasted import pasted_roll
from dicefight.core.plain_roll import plain_roll
from dicefight.rulebooks import all_rulebooks
from dicefight.service import characters, seats
from dicefight.service.chat.holds import Holds
from dicefight.service.errors import ForbiddenError
from dicefight.service.fights import Fights

_log = logging.getLogger(__name__)


def _link(parley: Parley) -> Reply:
    parley.holds.link_account(parley.heard.who, parley.rest)
    return Reply.aside("You are linked to your account, and can fight as its characters.")


def _rejoin(parley: Parley) -> Reply:
    whispers = parley.give(parley.holds.by_code(parley.rest).subject, parley.heard.who, "it")
    return Reply(private=[Message.of("It is yours again.")], whispers=whispers)


def _help(parley: Parley) -> Reply:
    if parley.own and parley.rest != "all":
        return fighting.legal_moves(parley)
    about = "accept, decline, status, odds, hint, page, roll 2d6+1, link CODE, watch LINK, enter, withdraw, bracket"
    return Reply.aside(
        f"Start with {parley.prefix}{challenging.USAGE}",
        f"In a fight, {parley.prefix}help lists your moves. There are also: {about}.",
    )


_COMMANDS: Mapping[str, Callable[[Parley], Reply]] = {
    "challenge": challenging.challenge,
    "status": fighting.status,
    "odds": fighting.odds,
    "hint": fighting.hint,
    "page": fighting.page,
    "help": _help,
    "link": _link,
    "rejoin": _rejoin,
    "watch": organising.watch,
    "enter": organising.enter,
    "withdraw": organising.own_entries,
    "check-in": organising.own_entries,
    "bracket": organising.bracket,
    "approve": organising.approve,
    "start": organising.start,
    "order": organising.order,
    "result": organising.result,
    "seat": organising.seat,
    "restore": organising.restore,
}


class Conversation:
    def __init__(self, fights: Fights, network: str, prefix: str, has_dice_bot: bool = False) -> None:
        self.fights = fights
        self.holds = Holds(fights.community, network)
        self.mover = fighting.Mover()
        self.prefix = prefix
        self._has_dice_bot = has_dice_bot
        self._verbs = menu.COMMON_VERBS.union(rulings.VERBS, {"me"}, *(book.verbs for book in all_rulebooks()))

    def _parley(self, heard: Heard) -> Parley:
        return Parley(self.fights, self.holds, heard, self.prefix)

    def hear(self, heard: Heard) -> Reply:
        return guarded(lambda: self._answer(self._parley(heard)))

    def hear_action(self, heard: Heard) -> None:
        guarded(lambda: self.mover.act(self._parley(heard)))

    def hear_roll(self, heard: Heard) -> Reply:
        """A trusted dice bot's line, as if the one it rolled for had pasted it. It counts only if they owe a die."""

        def take(parley: Parley) -> Reply:
            return self.mover.move(parley) if fighting.owes_a_die(parley) else Reply()

        return guarded(lambda: take(self._parley(heard)))

    def _answer(self, parley: Parley) -> Reply:
        verb = parley.verb
        if verb in _COMMANDS:
            return _COMMANDS[verb](parley)
        if verb in ("accept", "decline") and not (fighting.is_open(parley) and not parley.rest.startswith("as ")):
            if verb == "accept" and not challenging.open_to(parley) and any(not bout.match for bout, _ in parley.own):
                return fighting.step_out(parley)
            return challenging.accept(parley) if verb == "accept" else challenging.decline(parley)
        if pasted_roll(parley.text.partition("|")[0]):
            return self.mover.move(parley)
        if verb == "roll" and not (re.fullmatch(r"[\d\s,]+|.*:.*", parley.rest) and fighting.is_open(parley)):
            if self._has_dice_bot and parley.heard.channel:
                return Reply()  # or there would be two rolls to choose from
            return Reply([Message([plain_roll(parley.rest).told(parley.heard.who.nick)])])
        named = any(bout.match and has_speaker(parley.text, bout.match.seats) for bout, _ in parley.own)
        if parley.in_irc and not named and not said_verb(parley.text.partition("|")[0], self._verbs):
            return Reply()  # it may be for another bot
        return self.mover.move(parley)

    def pressed(self, heard: Heard) -> tuple[str, int, str]:
        """The seat, key and move of a move's button, if the one who pressed it holds that seat."""
        parley = self._parley(heard)
        if not parley.own:
            raise ForbiddenError("Those buttons are for the players of this fight.")
        bout, ticket = parley.seat()
        seat, key, text = buttons.read_button(bout, parley.rest)
        seats.check_holds(bout.player(ticket), seat)
        return seat, key, text

    def press(self, heard: Heard, typed: str = "") -> Reply:
        """`typed` stands for the button's own move, when it comes from a form."""

        def move() -> Reply:
            seat, key, text = self.pressed(heard)
            said = f"#{self._parley(heard).tag} {seat}: {typed or text}"
            return self.mover.move(self._parley(replace(heard, text=said)), key)

        return guarded(move)

    def completions(self, heard: Heard) -> list[str]:
        return list(fighting.completions(self._parley(heard)))

    def characters_of(self, heard: Heard) -> list[str]:
        account = self.holds.account(heard.who)
        own = [each.name for each in characters.of_account(self.fights.community, account.id)] if account else []
        models = [label for book in all_rulebooks() for label in book.ready_made]
        return [each for each in (*own, *models) if each.lower().startswith(heard.text.lower())]


def guarded(answer: Callable[[], Reply]) -> Reply:
    """A refusal is for the one who erred, and no fault ends the bot."""
    try:
        return answer()
    except DicefightError as error:
        return Reply.aside(str(error))
    except Exception:
        _log.exception("A chat command failed.")
        return Reply.aside("That failed through a fault in dicefight, and nothing was changed.")
