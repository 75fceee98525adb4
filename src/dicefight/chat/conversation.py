"""From a line of chat to the service, and its reply."""

import logging
import re
from collections.abc import Callable, Mapping
from dataclasses import replace

from dicefight.chat import buttons, challenging, fighting, organising
from dicefight.chat.command import Command
from dicefight.chat.messages import Heard, Message, Reply
from dicefight.core.dice.pasted import pasted_roll
from dicefight.core.dice.plain_roll import plain_roll
from dicefight.core.errors import DicefightError
from dicefight.core.moves import menu, ruling_offers
from dicefight.core.moves.grammar import said_verb
from dicefight.core.text.names import has_speaker
from dicefight.rulebooks import all_rulebooks
from dicefight.service.accounts import characters
from dicefight.service.chat.holds import Holds
from dicefight.service.context import Fights
from dicefight.service.errors import ForbiddenError
from dicefight.service.setting_up import seats

_log = logging.getLogger(__name__)


def _link(command: Command) -> Reply:
    command.holds.link_account(command.heard.who, command.rest)
    return Reply.aside("You are linked to your account, and can fight as its characters.")


def _rejoin(command: Command) -> Reply:
    whispers = command.give(command.holds.by_code(command.rest).subject, command.heard.who, "it")
    return Reply(private=[Message.of("It is yours again.")], whispers=whispers)


def _help(command: Command) -> Reply:
    if command.own and command.rest != "all":
        return fighting.legal_moves(command)
    about = "accept, decline, status, odds, hint, page, roll 2d6+1, link CODE, watch LINK, enter, withdraw, bracket"
    return Reply.aside(
        f"Start with {command.prefix}{challenging.USAGE}",
        f"In a fight, {command.prefix}help lists your moves. There are also: {about}.",
    )


_COMMANDS: Mapping[str, Callable[[Command], Reply]] = {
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
        self._verbs = menu.COMMON_VERBS.union(ruling_offers.VERBS, {"me"}, *(book.verbs for book in all_rulebooks()))

    def _command(self, heard: Heard) -> Command:
        return Command(self.fights, self.holds, heard, self.prefix)

    def hear(self, heard: Heard) -> Reply:
        return guarded(lambda: self._answer(self._command(heard)))

    def hear_action(self, heard: Heard) -> None:
        guarded(lambda: self.mover.act(self._command(heard)))

    def hear_roll(self, heard: Heard) -> Reply:
        """Takes a trusted dice bot's line, as if the one it rolled for had pasted it.

        It counts only if they owe a die.
        """

        def take(command: Command) -> Reply:
            return self.mover.move(command) if fighting.owes_a_die(command) else Reply()

        return guarded(lambda: take(self._command(heard)))

    def _answer(self, command: Command) -> Reply:
        verb = command.verb
        if verb in _COMMANDS:
            return _COMMANDS[verb](command)
        if verb in ("accept", "decline") and not (fighting.is_open(command) and not command.rest.startswith("as ")):
            if (
                verb == "accept"
                and not challenging.open_to(command)
                and any(not stored_fight.match for stored_fight, _ in command.own)
            ):
                return fighting.step_out(command)
            return challenging.accept(command) if verb == "accept" else challenging.decline(command)
        if pasted_roll(command.text.partition("|")[0]):
            return self.mover.move(command)
        if verb == "roll" and not (re.fullmatch(r"[\d\s,]+|.*:.*", command.rest) and fighting.is_open(command)):
            if self._has_dice_bot and command.heard.channel:
                return Reply()  # or there would be two rolls to choose from
            return Reply([Message([plain_roll(command.rest).told(command.heard.who.nick)])])
        named = any(
            stored_fight.match and has_speaker(command.text, stored_fight.match.seats)
            for stored_fight, _ in command.own
        )
        if command.in_irc and not named and not said_verb(command.text.partition("|")[0], self._verbs):
            return Reply()  # it may be for another bot
        return self.mover.move(command)

    def pressed(self, heard: Heard) -> tuple[str, int, str]:
        """The seat, key and move of a move's button, if the one who pressed it holds that seat."""
        command = self._command(heard)
        if not command.own:
            raise ForbiddenError("Those buttons are for the players of this fight.")
        stored_fight, ticket = command.seat()
        seat, key, text = buttons.read_button(stored_fight, command.rest)
        seats.check_holds(stored_fight.player(ticket), seat)
        return seat, key, text

    def press(self, heard: Heard, typed: str = "") -> Reply:
        """Makes a button's move. `typed` stands for the button's own move, when it comes from a form."""

        def move() -> Reply:
            seat, key, text = self.pressed(heard)
            said = f"#{self._command(heard).tag} {seat}: {typed or text}"
            return self.mover.move(self._command(replace(heard, text=said)), key)

        return guarded(move)

    def completions(self, heard: Heard) -> list[str]:
        return list(fighting.completions(self._command(heard)))

    def characters_of(self, heard: Heard) -> list[str]:
        account = self.holds.account(heard.who)
        own = [each.name for each in characters.of_account(self.fights.community, account.id)] if account else []
        models = [label for book in all_rulebooks() for label in book.ready_made]
        return [each for each in (*own, *models) if each.lower().startswith(heard.text.lower())]


def guarded(answer: Callable[[], Reply]) -> Reply:
    """Runs a command, and turns a refusal or a fault into a private reply, so that nothing ends the bot."""
    try:
        return answer()
    except DicefightError as error:
        return Reply.aside(str(error))
    except Exception:
        _log.exception("A chat command failed.")
        return Reply.aside("That failed through a fault in dicefight, and nothing was changed.")
