"""What counts against a reading of a chat log. The cheapest reading is proposed, unless another is about as cheap."""

CLOSE = 2  # a reading that costs less than this more than the cheapest fits as well
MOST_IN_A_TURN = 8  # past this, even the cheapest reading is doubted

UNNAMED_REPLY = 1  # a choice within another's turn, such as a parry, for which only a roll speaks
SILENT_PASS = 2  # a turn with neither an emote nor a roll
OUT_OF_ORDER = 2  # a line is taken while someone else's is still above it
OWNERS_ROLL = 2  # for a summon, in someone else's turn, when it may be the owner's own
NO_EMOTE = 2  # where the rules ask for one
UNNAMED = 2  # a move that is not the usual one, or a keyword, that no emote names plainly
OTHER_VERB_NAMED = 2
OTHER_TARGET_NAMED = 3
GUESS = 3  # nothing in the log speaks for it. It is never proposed, and only offered to pick
CHANCE_NAMED = 4  # an emote speaks of a chance, such as a free attack, that the reading lets go by
WRONG_MODIFIER = 4  # of a roll that does not say what kind it is
EMOTES_LEFT = 4  # the reading stops, and no roll is left
OWN_ROLL_LEFT = 4  # a move takes no roll, and its fighter rolls straight after its emote
WRONG_KIND = 5
UNEXPLAINED_ROLL = 6
ROLLS_LEFT = 8  # the reading stops short of them
