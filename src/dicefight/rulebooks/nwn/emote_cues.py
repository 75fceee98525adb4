"""How an emote in the game's log names a move. Each pattern is matched against whole words, in lower case."""

from dicefight.rulebooks.nwn.checks import COMBAT_SKILLS, SKILLS

# Some servers roll these three to defend.
SIDE_ROLLS = frozenset(SKILLS) - {*COMBAT_SKILLS, "discipline", "parry", "tumble"}

_BLOWS = "swings|cuts|thrusts|stabs|slashes|lunges|strikes|chops|punches|kicks|hacks|jabs"
_WEAPON = r"(weapons?|\w*sword|blade|\w*axe|\w*bow|dagger|mace|\w*staff|spear|\w*hammer|rapier)"


def _called_shot(limb: str) -> str:
    """Makes the cue for a called shot. A blow that is only described as landing on a leg is an ordinary one."""
    return rf"called shot.{{0,60}} {limb}s?|{limb}s? .{{0,60}}called shot|\[ {limb} \]"


EMOTE_CUES = {
    "attack": rf"attacks|({_BLOWS}) (\w+ ){{0,4}}at",
    "approach": r"(approach|charg|rush|advanc)(es|ing)|sprints|(closes|runs|moves|steps) (in|on|towards?)",
    "retreat": r"retreat(s|ing)?|(backs|moves) (away|off)|(falls|steps|moves|hops) back",
    "move": r"moves? to position",
    "shoot": r"shoot(s|ing)?|fir(es|ing)|looses|lets fly",
    "drop": rf"drops? (his|her|their|my|its) (\w+ )?{_WEAPON}(?= $| and | to the | on the )",
    "pickup": rf"pickup|(picks?|snatches|takes) up (\w+ ){{0,2}}{_WEAPON}|(picks|retrieves) (\w+ ){{0,2}}{_WEAPON}",
    "drink": r"(drink|quaff|chug|gulp|down|swallow|use|feed|pour)s? (\w+ ){0,4}potion",
    "lay-on-hands": r"lay(s|ing)? (on hands|(\w+ )?hands (up)?on(?! (the|an?|his|my|its) ))",
    "counterspell": r"counter(spell)?(s|ing)?",
    "coup": r"coup",
    "favour": r"divine (might|favour)",
    "free-attack": r"free attack|attack of opportunity|aoo",
    "knockdown": r"knockdown|i?kd|knock(s|ing)? (\w+ ){0,2}down",
    "subdual": r"subdual|to subdue",
    "leg": _called_shot("leg"),
    "arm": _called_shot("arm"),
    "still": r"stilled|still spell|\[ still \]",
    "silent": r"silent spell|casts (a )?silent|\[ silent \]",
    "extended": r"extend spell|casts (an )?extended|\[ extended \]",
}
