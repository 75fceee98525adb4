"""Every size limit, each well above real use."""

FIGHTERS = 24
SUMMONS = 48
ARCHERS = 512
NAME_LENGTH = 60
MOVE_WORDS = 240
MOVE_LENGTH = 20_000  # a latecomer's whole sheet fits in one move
EMOTE_LENGTH = 6_000
EMOTE_WORDS = 500  # the most that a house rule can ask for
PHRASE_LENGTH = 100
PHRASES = 200
DICE_IN_A_ROLL = 100
DIE_SIDES = 1_000
FILE_BYTES = 5_000_000
ARCHIVE_BYTES = 100_000_000
NESTING = 20
VALUES_IN_A_FILE = 500_000
REQUEST_BYTES = 1_000_000
