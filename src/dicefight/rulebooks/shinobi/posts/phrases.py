"""The stock phrases of effect lines, each with what it means. They are written as `vocabulary.standard` spells them.

A phrase sets keys of the jutsu, or gives it clauses, or adds a detail such as a duration to the phrases around it.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from dicefight.rulebooks.shinobi.clauses import NEXT_TURN, ONE_ROLL
from dicefight.rulebooks.shinobi.posts.vocabulary import (
    AMOUNT,
    COUNT,
    DICE,
    ELEMENT,
    ELEMENTS,
    NUMBER,
    STAT,
    STATS,
    TRAITS,
    stats_in,
    traits_in,
)

# A grant to the jutsu's own roll, which is `atk` or `def` once its use is known.
ITS_ROLL = "its roll"


@dataclass
class Meaning:
    """Among the keys, those that begin with `_` are hints for putting the jutsu together, and are not stored."""

    keys: dict[str, Any] = field(default_factory=dict)
    clauses: list[dict[str, Any]] = field(default_factory=list)
    details: dict[str, Any] = field(default_factory=dict)


Rule = Callable[[re.Match[str]], Meaning]


def _keys(**keys: Any) -> Meaning:
    return Meaning(keys={key: value for key, value in keys.items() if value is not None})


def _clause(**keys: Any) -> Meaning:
    return Meaning(clauses=[{key: value for key, value in keys.items() if value}])


def _grant(key: str, amount: object, **others: Any) -> Meaning:
    return _clause(grants={key: str(amount)}, **others)


def _detail(**details: Any) -> Meaning:
    return Meaning(details=details)


def _nothing(_: re.Match[str]) -> Meaning:
    return Meaning()


_GRANTED: Mapping[str, str] = {
    "hp/cp regen": "hp_regen cp_regen",
    "hp and cp regen": "hp_regen cp_regen",
    **{f"{pool} {words}": f"{pool}_regen" for pool in ("hp", "cp") for words in ("regen", "per turn", "per round")},
    **{f"{words}{pool}": pool for pool in ("hp", "cp") for words in ("", "total ", "max ")},
    **{each: each for each in ("str", "dex", "con", "int", "wis", "cha", "atk", "def", "dr", "escape", "initiative")},
    **{each: each for each in ("hide", "spot", "listen", "heal", "lore", "detection", "healing")},
    "move silently": "move_silently",
    "set trap": "set_trap",
    "perception": "detection",
    "stealth": "hide",
    "hit": "atk",
    "init": "initiative",
    "all rolls": "atk def",
}
_ONE_GRANTED = f"(?:{'|'.join(sorted(_GRANTED, key=len, reverse=True))})"
_ALL_GRANTED = rf"{_ONE_GRANTED}(?:(?: rolls?)?(?:/| and | or ){_ONE_GRANTED}){{0,5}}"
_TO = r"(?: bonus| penalty)?(?: to| on)?(?: all| their| your| the| its)?"
_SIGNED = rf"[-+]{NUMBER}"
_A_TURN = r"(?: per| a| each| every|/) ?(?:round|turn)"
_STUN = "(physical|mental|neural)"
_ANSWER = r"(?:dodge|block)(?:s|ing)?"
_HIGHER = r"(?: (?:whichever|which ever) is (?:higher|highest|better|greater))?"
_THINGS = r"(?:tool|kunai|shuriken|senbon|knife|star|needle|throw|projectile|beam|hit|strike|shot)"


def _bonus(found: re.Match[str]) -> Meaning:
    keys = [key for each in re.findall(rf"\b{_ONE_GRANTED}\b", found[2]) for key in _GRANTED[each].split()]
    return _clause(grants=dict.fromkeys(keys, found[1]), _one_roll=found[0].endswith("atk roll"))


def _rolled(stats: str, **keys: Any) -> Meaning:
    """The stats that the jutsu itself rolls."""
    first, *others = stats_in(stats) or [""]
    if {first, *others} == {"str", "dex"}:
        return _keys(_bodily=True, **keys)
    return Meaning(_keys(stat=first or None, **keys).keys, [{"stat": each, "on": "this use"} for each in others])


def _damage(found: re.Match[str]) -> Meaning:
    if "/" in found[1]:
        return Meaning({"_attack": True}, [{"damage": found[1]}])
    return _keys(damage=found[1], _element=ELEMENTS.get(found[2]))


def _scaled_damage(found: re.Match[str]) -> Meaning:
    return _keys(times=2 if found[1] in ("double", "twice") else int(found[1].strip("x")), _at_most=found[2])


def _at_once(found: re.Match[str]) -> Meaning:
    least, *more = (int(each) for each in found[1].split("/"))
    steps = "/".join(str(each - least) for each in (least, *more))
    return Meaning({"times": least}, [{"grants": {"times": steps}}] if more else [])


def _cost(found: re.Match[str]) -> Meaning:
    least, *more = (int(each) for each in found[1].split("/"))
    steps = "/".join(str(each - least) for each in (least, *more))
    return Meaning({"cp": least}, [{"grants": {"cost": steps}, "on": "this use"}] if more else [])


def _cost_range(found: re.Match[str]) -> Meaning:
    least, most = int(found[1]), int(found[2])
    return _keys(cp=least, times=most // least if most % least == 0 else 0)


def _heal(found: re.Match[str]) -> Meaning:
    whom = (found[1] or found[3] or "").strip()
    return _keys(use="heal", damage=found[2], on_ally=whom not in ("user", "self", "yourself") or None)


def _answers(words: str) -> list[str]:
    return re.findall("dodge|block", words)


def _share_soaked(found: re.Match[str]) -> int:
    return 50 if found[1] == "half" else round(100 * int(found[2]) / int(found[3]))


_DAMAGE: Sequence[tuple[str, Rule]] = (
    (rf"({AMOUNT})(?: points? of)?(?: ({ELEMENT}))?(?: hp)? dmg", _damage),
    (rf"dmg(?: is| of)? ({AMOUNT})()", _damage),
    (rf"({DICE})(?: ({ELEMENT}))?(?: per {_THINGS}| each)?$", _damage),
    (
        rf"rank(?:ed)? (?:(?:tai|taijutsu|body|unarmed|base|weapon)(?: dmg| dice)?|dmg)(?: \+({AMOUNT})(?: dmg)?)?",
        lambda m: _keys(_base=True, _attack=True, damage=m[1]),
    ),
    (
        rf"(?:base|weapon|unarmed) (?:dmg|dice)(?: \+({AMOUNT})(?: dmg)?)?",
        lambda m: _keys(_base=True, _attack=True, damage=m[1]),
    ),
    (
        rf"(?:\+|adds? |(?:an )?(?:extra|additional) )({AMOUNT})(?: extra| bonus| additional)?(?: to)?(?: all)?"
        rf"(?: ({TRAITS}))? dmg(?: rolls?)?",
        lambda m: _clause(damage=m[1], using=traits_in(m[2] or "")),
    ),
    (rf"\+({DICE})(?= with | to )", lambda m: _clause(damage=m[1])),
    (rf"-({NUMBER})(?: to)? dmg(?: dealt| rolls?)?", lambda m: _grant("damage_bonus", f"-{m[1]}")),
    (rf"\+?({NUMBER}) (?:dr pierce|pierce(?: dr)?)", lambda m: _grant("pierce", m[1])),
    (
        rf"(?:dr )?pierce(?: through)?(?: up to)? ({NUMBER})(?: points?)?(?: of)?(?: dr)?",
        lambda m: _grant("pierce", m[1]),
    ),
    (r"pierce(?: all)? dr", lambda _: _grant("pierce", 99)),
    (rf"\+?({NUMBER}) cp (?:dmg|drain)", lambda m: _grant("cp_damage", m[1], _hurts=True)),
    (rf"(?:drains?|burns?) ({NUMBER}) cp", lambda m: _grant("cp_damage", m[1], _hurts=True)),
    (
        rf"(?:(?:burn|bleed|poison)(?:s|ed|ing)?(?: the target)?(?: for)? )?\+?({AMOUNT})"
        rf"(?: {ELEMENT}| burn| bleed| poison| ongoing)?(?: dmg)?{_A_TURN}",
        lambda m: _clause(ongoing=m[1]),
    ),
    (rf"\+?({AMOUNT}) (?:burn(?:ing)?|bleed(?:ing)?|poison|ongoing|dot)(?: dmg)?", lambda m: _clause(ongoing=m[1])),
    (
        rf"(?:burn|bleed|poison|ongoing|dot)(?:s|ed|ing)?(?: dmg)?(?: the target)?(?: for| of)? ({AMOUNT})(?: dmg)?"
        r"(?! round| turn)",
        lambda m: _clause(ongoing=m[1]),
    ),
    (
        r"(?:no|without|does not (?:add|use|get|gain))(?: any| a)?"
        rf"(?: stat| {STAT})?(?: dmg)? (?:bonus(?:es)?|modifiers?)"
        r"(?: dmg)?(?: (?:is |are )?(?:added|applied|apply))?",
        lambda _: _keys(no_bonus=True),
    ),
    (r"(?:deals |does )?no dmg", lambda _: _keys(no_base=True)),
    (
        rf"(?:heals?|restores?|recovers?)(?: the)?( user| self| target| an ally| ally)?(?: for)? ({AMOUNT})(?: hp)?"
        r"(?: (?:to|on|for|of)(?: the| an?| 1)? (user|self|yourself|target|ally|(?:self|user) or (?:an )?ally))?",
        _heal,
    ),
    (rf"({AMOUNT}) (?:hp )?(?:heal|healing|healed|restored)$", lambda m: _keys(use="heal", damage=m[1], on_ally=True)),
    (
        rf"(?:heals?|restores?|recovers?|regains?|regenerates?) ({NUMBER}) (hp|cp){_A_TURN}",
        lambda m: _grant(f"{m[2]}_regen", m[1]),
    ),
)

_ROLLS: Sequence[tuple[str, Rule]] = (
    (
        rf"(?:({STATS})(?: based| roll)?(?: to)? )?block(?:s|ing)?(?: roll| jutsu)?",
        lambda m: _rolled(m[1] or "", use="defence"),
    ),
    (
        rf"(?:({STATS})(?: based| roll)?(?: to)? )?dodge(?: roll| jutsu)?",
        lambda m: _rolled(m[1] or "", use="defence", tags=["dodge"]),
    ),
    (rf"({STATS})(?: based| roll)?(?: to| for)? def(?: roll)?", lambda m: _rolled(m[1], use="defence")),
    (rf"(?<=aoe )({STATS})", lambda m: _rolled(m[1])),
    (rf"(str/dex|dex/str|str or dex|dex or str){_HIGHER}", lambda m: _rolled(m[1])),
    (r"(?<=dmg )vs (?:(dodge)|def)", lambda m: _keys(answers=m[1] and [m[1]])),
    (r"def jutsu", lambda _: _keys(use="defence")),
    (rf"block(?:s|ing)? ({TRAITS})", lambda m: _keys(use="defence", only_against=traits_in(m[1]))),
    (r"block(?:s|ing)? (?:an?|1|any|the)(?: incoming)? atk", lambda _: _keys(use="defence")),
    (r"free(?: action)? def(?: action)?", lambda _: _keys(use="defence", free=True)),
    (
        r"(?:also )?(?:be used|usable|serves?) (?:as an? def(?: action| jutsu)?|as def|defensively|to def)",
        lambda _: _keys(also="defence"),
    ),
    (
        rf"({STATS}){_HIGHER}(?: rolls?)? (?:(?:to )?(?:atk|hit)(?: roll)?|vs def(?: roll)?){_HIGHER}",
        lambda m: _rolled(m[1], _attack=True),
    ),
    (
        rf"({STATS})(?: roll)? vs ({_ANSWER}(?:(?:/| or ){_ANSWER})?)",
        lambda m: _rolled(m[1], _attack=True, answers=_answers(m[2]) if len(_answers(m[2])) == 1 else None),
    ),
    (r"unblockable$|^unblockable(?= \d)|cannot be blocked", lambda _: _keys(answers=["not block"], _attack=True)),
    (r"undodge?able|cannot be dodged", lambda _: _keys(answers=["not dodge"], _attack=True)),
    (r"uncounterable|cannot be countered", lambda _: _keys(answers=["not counter"], _attack=True)),
    (r"(?:only be|must be) (dodge|block)e?d|(dodge|block) only", lambda m: _keys(answers=[m[1] or m[2]], _attack=True)),
    (
        r"(?:cannot(?: be used)?(?: to)?|does not(?: work)?|useless|ineffective|no effect|not effective|fails)"
        rf"(?: (?:block|def|stop)(?: vs)?| vs| on) ({TRAITS})",
        lambda m: _keys(only_against=[f"not {each}" for each in traits_in(m[1])]),
    ),
    (
        rf"(?:only(?: works| usable| be used| effective)?|works only) vs ({TRAITS})",
        lambda m: _keys(only_against=traits_in(m[1])),
    ),
    (
        rf"(block|dodge) (unblockable)(?: jutsu| atk)?(?: (?:at|with)(?: a)? (-{NUMBER})(?: penalty)?)?",
        lambda m: _clause(allows=True, using=[m[1]], against=[m[2]], grants=m[3] and {"def": m[3]}),
    ),
    (
        r"(?:(?:be )?(?:rolled|thrown|used|cast) (?:with|using)|rolls?(?: with)?|uses?|using) "
        rf"({STAT})(?! in place| instead)",
        lambda m: _clause(stat=m[1], using=["thrown"] if "thrown" in m[0] else None),
    ),
    (
        rf"(?:(?:be )?(?:rolled|thrown) with |rolls? |uses? )?({STAT})(?: is| may be| can be)?(?: used| rolled)?"
        rf" (?:in place|instead) of ({STAT})(?: (?:for|on)(?: all)? rolls)?",
        lambda m: _clause(stat=m[1], instead_of=m[2], using=["thrown"] if "thrown" in m[0] else None),
    ),
    (
        rf"(?:including|keeps?|keeping|with|and)(?: its| the)?(?: {STAT})?(?: stat| dmg)? bonus(?:es)?",
        lambda _: _detail(keeps_stat_damage=True),
    ),
    (
        rf"(?:without|but not|does not (?:gain|give|grant|get))(?: its| the)(?: {STAT})?(?: stat| dmg)? bonus(?:es)?",
        lambda _: _detail(keeps_stat_damage=False),
    ),
    (rf"({_SIGNED}){_TO} ({_ALL_GRANTED})(?: rolls?| checks?| skill| modifier| pool)?", _bonus),
    (rf"({_SIGNED}){_TO} next (atk|def)(?: roll)?", lambda m: _grant(m[2], m[1], lasts=ONE_ROLL)),
    (
        rf"({_SIGNED}){_TO}( next)? ({TRAITS}) (atk|def|atk(?:/| and )def)(?: rolls?)?",
        lambda m: _clause(
            grants=dict.fromkeys(re.findall("atk|def", m[4]), m[1]), using=traits_in(m[3]), lasts=m[2] and ONE_ROLL
        ),
    ),
    (
        rf"({_SIGNED}){_TO} ({_ANSWER}(?:(?:/| or | and ){_ANSWER})?)(?: rolls?)?",
        lambda m: _grant("def", m[1], using=_answers(m[2])),
    ),
    (
        rf"(?:only )?({_ANSWER}(?:(?:/| or | and ){_ANSWER})?|def|atk)"
        rf"(?: rolls?)?(?: are| is)? at(?: a)? ({_SIGNED})(?: penalty)?",
        lambda m: _grant("atk" if m[1] == "atk" else "def", m[2], using=_answers(m[1])),
    ),
    (rf"({_SIGNED})(?: bonus| penalty)?(?:(?: to| on)(?: the| this)? roll|(?= vs ))", lambda m: _grant(ITS_ROLL, m[1])),
    (rf"(?:at|with)(?: a)? ({_SIGNED})(?: bonus| penalty)?$", lambda m: _grant(ITS_ROLL, m[1])),
    (
        r"no weapons? penalt(?:y|ies)(?: even)?(?: (?:with|when|while|for) (?:2(?: weapons)?|dual[- ]wielding))?",
        lambda _: _grant("weapon_penalty", -99),
    ),
    (r"even (?:with|when|while) (?:2(?: weapons)?|dual[- ]wielding)", _nothing),
    (
        r"(?:no|without(?: a)?) penalt(?:y|ies) (?:for|when|on|from) (?:throwing )?(?:multiple|several|extra)"
        rf"(?: thrown)?(?: {_THINGS}s?| atk)?",
        lambda _: _grant("repeat_penalty", -99),
    ),
    (r"(?:(?:be )?used as )?(?:an? )?hide action", lambda _: _keys(use="hide")),
    (r"(?:an? )?escape (?:action|attempt|jutsu)", lambda _: _keys(use="escape")),
    (rf"\+?({COUNT}) (?:extra |more |additional )?concealments?(?: per fight)?", lambda m: _grant("hides", m[1])),
)

_PROTECTION: Sequence[tuple[str, Rule]] = (
    (rf"(\+?{NUMBER}|{_SIGNED})(?: points? of)? dr(?: vs(?: all)? hp dmg)?", lambda m: _grant("dr", m[1])),
    (
        rf"\+?({NUMBER})(?: points? of)? "
        r"(?:(?:destroyable|destructible|breakable) dr|(?:hp |point )?shield|temp(?:orary)? hp)"
        r"( per(?: 1)? cp(?: spent)?)?",
        lambda m: _grant("shield", m[1], _scales=bool(m[2])),
    ),
    (rf"absorbs?(?: up to| the next)? ({NUMBER}) dmg", lambda m: _grant("shield", m[1])),
    (r"(?:this dr )?cannot be pierced|unpierceable", lambda _: _detail(_of_a_shield=True)),
    (
        r"(?:reduces?(?: the)?(?: incoming)? dmg(?: taken)?|dmg(?: taken)? (?:is )?reduced) by "
        rf"({NUMBER})(?: before dr)?",
        lambda m: _grant("soak", m[1]),
    ),
    (rf"takes? ({NUMBER}) less dmg(?: before dr)?", lambda m: _grant("soak", m[1])),
    (
        r"(?:takes?(?: only)?|dmg(?: taken)? (?:is )?reduced to|reduces?(?: the)? dmg(?: taken)? to)"
        r" (half|([1-9])/([1-9]))(?:(?: of)?(?: the)? dmg)?(?: before dr)?",
        lambda m: _grant("soak_percent", 100 - _share_soaked(m)),
    ),
    (
        r"(?:reduces?(?: the)? dmg(?: taken)?|dmg(?: taken)? (?:is )?reduced) by (half|([1-9])/([1-9]))(?: before dr)?",
        lambda m: _grant("soak_percent", _share_soaked(m)),
    ),
    (
        r"(?:if|when)(?: the| your)? (?:def|block)(?: roll)? fails|on a failed (?:def|block)(?: roll)?",
        lambda _: _detail(_on_failing=True),
    ),
)

_HINDRANCES: Sequence[tuple[str, Rule]] = (
    (rf"{_STUN}(?:ly)? stun(?:s|ned)?", lambda m: _keys(stun=m[1])),
    (rf"stun(?:s|ned)? {_STUN}(?:ly)?", lambda m: _keys(stun=m[1])),
    (r"stun(?:s|ned)?", lambda _: _keys(_stuns=True)),
    (r"(?:or )?(?:until|till)(?: they are| the target is)? (?:hit|damaged|struck)", _nothing),
    (r"(?:not broken|does not (?:break|end)) (?:by|on|when)(?: a)? (?:hits?|dmg)", lambda _: _keys(stun_holds=True)),
    (
        r"(?:on|if)(?: an?| the)?(?: natural| nat)?(?: atk)?(?: roll| die)?"
        rf"(?: of| is)? ({COUNT})(?: ?-20|\+| or (?:higher|more|20))",
        lambda m: _keys(stun_from=int(m[1])),
    ),
    (r"cannot atk", lambda _: _clause(bars=True, using=["attack"])),
    (r"cannot (dodge|block|counter|hide|escape)", lambda m: _clause(bars=True, using=[m[1]])),
    (
        r"(?:seals?|cannot (?:use|spend))(?: the)?(?: target| their)?"
        r"(?: all| any)? (cp|jutsu)(?: use| usage)?|(cp) seal(?:ed)?",
        lambda m: _clause(bars=True, using=["jutsu" if m[1] == "jutsu" else "chakra"]),
    ),
    (r"seal (?:cp|full|total)", lambda _: _clause(bars=True, using=["chakra"])),
    (
        rf"(?:seals?|cannot use)(?: the)?(?: target| their)?(?: all| any)? ({TRAITS})",
        lambda m: _clause(bars=True, using=traits_in(m[1])),
    ),
    (rf"({TRAITS}) (?:is |are )?seal(?:ed)?", lambda m: _clause(bars=True, using=traits_in(m[1]))),
    (
        r"(?:no|loses?|cannot (?:gain|get|use))(?: the| their| a)? sneak(?:[- ]atk)?(?: bonus(?:es)?)?",
        lambda _: _clause(bars=True, using=["sneak"]),
    ),
    (
        rf"(?:resisted|broken|shaken off) (?:by|with)(?: a)? ({STATS})(?: check| roll| save)?",
        lambda m: _detail(resisted_by=stats_in(m[1])),
    ),
    (
        rf"({STATS}) (?:check|roll|save)(?: vs(?: the)? atk(?: roll| total)?)? to "
        r"(?:resist|break(?: free)?|recover|end it|shake it off)",
        lambda m: _detail(resisted_by=stats_in(m[1])),
    ),
    (r"(?:this |it )?(?:is |does )?not(?: count as| considered)? a stun", _nothing),
)

_COSTS: Sequence[tuple[str, Rule]] = (
    (rf"^(?:costs? )?({NUMBER}) cp(?: to activate| activation| initial)?", _cost),
    (rf"^(?:costs? )?([1-9]\d?)(?:-| to )({COUNT}) cp", _cost_range),
    (
        rf"^(?:costs? )?({COUNT}) cp (?:per |/|each ?)(?!round|turn)([a-z]{{0,20}}(?: thrown| used| fired)?)",
        lambda m: _keys(cp=int(m[1]), _per=m[2] or "use"),
    ),
    (
        rf"(?:upkeep(?: cost)?(?: of| is)? |costs? )?\+?({COUNT}) cp{_A_TURN}(?: upkeep| to maintain| to sustain)?",
        lambda m: _keys(upkeep=int(m[1])),
    ),
    (rf"\+?({COUNT})(?: cp)? (?:upkeep|to maintain|to sustain)(?:{_A_TURN})?", lambda m: _keys(upkeep=int(m[1]))),
    (rf"upkeep(?: cost)?(?: of| is)? ({COUNT})(?: cp)?(?:{_A_TURN})?", lambda m: _keys(upkeep=int(m[1]))),
    (rf"({COUNT})[- ](?:round|turn) cooldown", lambda m: _keys(cooldown=int(m[1]))),
    (rf"cooldown(?: of| is| for)? ({COUNT})(?: round| turn)?", lambda m: _keys(cooldown=int(m[1]))),
    (
        r"(?:(?:only )?(?:be used|usable) )?(?:only )?(once|twice) (?:per|a|each) fight",
        lambda m: _keys(stock=1 if m[1] == "once" else 2),
    ),
    (
        rf"(?:(?:only )?(?:be used|usable) )?({COUNT})(?: uses?| times?|x)(?: per | a |/)fight",
        lambda m: _keys(stock=int(m[1])),
    ),
    (rf"max ({COUNT})(?: owned| carried| held|$)", lambda m: _keys(stock=int(m[1]), _tool=True)),
    (
        rf"(?:max|up to) ({NUMBER})(?: {_THINGS}s?)?(?: (?:may|can) be)? "
        r"(?:thrown(?: at once| at a time)?|at once|at a time)",
        _at_once,
    ),
    (rf"throw(?: up to| max)? ({NUMBER})(?: {_THINGS}s?)?(?: at once| at a time)?", _at_once),
    (
        r"(?:spend(?:ing)?|pay(?:ing)?|for) (\dx|x\d|double|twice)(?: the)? cp"
        r"(?: cost)? (?:to (?:increase|raise)(?: the)? dmg to|for|to deal)"
        rf" ({AMOUNT})(?: dmg)?",
        _scaled_damage,
    ),
    (rf"(\dx|x\d|double|twice)(?: the)? cp for ({AMOUNT})(?: dmg)?", _scaled_damage),
    (
        rf"(?:1(?: or | to |-)|up to )({COUNT})(?: separate)? (?:atk(?: rolls?)?|hits|strikes)",
        lambda m: _keys(_up_to=int(m[1]), _attack=True),
    ),
    (rf"({COUNT})(?: separate)? (?:atk rolls|hits|strikes|atk$)", lambda m: _keys(strikes=int(m[1]), _attack=True)),
    (
        rf"(?:hits|strikes|atk) (twice|{COUNT} times)",
        lambda m: _keys(strikes=2 if m[1] == "twice" else int(m[1].split()[0]), _attack=True),
    ),
    (r"(?<=dmg )per(?: 1)? cp(?: spent)?", lambda _: _keys(_scales=True)),
    (r"each(?: \w{1,20})? (?:hits?|hitting|rolled|is rolled) separately", _nothing),
    (rf"(?<=dmg )(?:each|per {_THINGS}(?: thrown| that hits)?)", _nothing),
    (
        rf"(?:(?:at|with) )?(?:a )?-({COUNT})(?: penalty)?(?: to)?"
        r"(?: atk| hit)?(?: rolls?)?(?: penalty)? per(?: extra| additional)?"
        rf"(?: {_THINGS}| atk| 1)?(?: thrown)?(?: (?:after|past|beyond) the first)?",
        lambda m: _keys(repeat_penalty=int(m[1])),
    ),
    (
        rf"(?:(?:at|with) )?(?:a )?(?:stacking|cumulative) -({COUNT})"
        r"(?: penalty)?(?: to)?(?: atk)?(?: rolls?)?(?: penalty)?"
        rf"(?: per(?: extra| additional)? {_THINGS}(?: thrown)?)?(?: after the first)?",
        lambda m: _keys(repeat_penalty=int(m[1]), _in_turn=True),
    ),
    (
        rf"({_SIGNED})(?: cp)?(?: to)?(?: all)?(?: ({TRAITS}))?(?: jutsu)?(?: cp)? costs?",
        lambda m: _grant("cost", m[1], using=traits_in(m[2] or "")),
    ),
    (
        rf"costs? ({NUMBER}) (?:cp )?(less|more)(?: cp)?",
        lambda m: _grant("cost", f"{'-' if m[2] == 'less' else '+'}{m[1]}"),
    ),
    (r"(?:(?:used )?as a )?free action(?: on (?:your|their|the user)(?: own)? turn)?", lambda _: _keys(free=True)),
    (r"aoe(?: atk)?|(?:hits? )?(?:all|multiple) target", lambda _: _keys(area=True, _attack=True)),
    (r"(?:single|1) target", _nothing),
    (r"passive|always (?:on|active)", lambda _: _keys(use="passive")),
    (r"^(melee|ranged)(?: atk| range| jutsu)?$", lambda m: _keys(tags=[m[1]])),
    (
        r"(?:be )?(?:used|cast|placed) on(?: self or)? (?:an ally|allies|others|a teammate)",
        lambda _: _keys(on_ally=True),
    ),
    (
        rf"(?:starts?|begins?) with(?: the)? ({ELEMENT}|medical)(?: element| release| affinity)?",
        lambda m: _keys(_starts_with=m[1]),
    ),
)

_DETAILS: Sequence[tuple[str, Rule]] = (
    (
        rf"(?:for |lasts? (?:for )?|lasting |duration (?:of )?)?(?:the next )?({AMOUNT}) (?:round|turn)",
        lambda m: _detail(lasts=m[1]),
    ),
    (r"for (?:a|the next) round", lambda _: _detail(lasts="1")),
    (
        r"(?:for|lasts?|until)(?: for)? the(?: rest of the| whole| entire| end of the)? fight",
        lambda _: _detail(lasts=""),
    ),
    (
        r"(?:till?|until)(?: the)?(?: (?:start|beginning) of)?"
        r"(?: their| your| the| his| her)?(?: user| target)? next turn(?: starts| begins)?",
        lambda _: _detail(lasts=NEXT_TURN),
    ),
    # This must outlast the start of that turn, which NEXT_TURN does not.
    (r"(?:(?:on|during|for) )?(?:their |your |the |his |her )?next (?:turn|round)", lambda _: _detail(lasts="1")),
    (
        r"(?:on|for|to)(?: their| your| the)?(?: user)? next (?:atk|def|roll)(?: roll)?",
        lambda _: _detail(lasts=ONE_ROLL),
    ),
    (
        r"(?:(?:on|for|to)(?: their| your| the)?(?: user)? next|(?:used )?(?:just |right )?before(?: making)? an?) "
        rf"({TRAITS})",
        lambda m: _detail(lasts=ONE_ROLL, using=traits_in(m[1])),
    ),
    (
        r"(?:hit )?target(?: hit)?|attacker|on(?: a)?(?: successful)? hit|if(?: it)? hits?|if successful",
        lambda _: _detail(on="target"),
    ),
    (
        rf"(?:if|when)(?: it| this)?(?: successfully)? (?:blocks|stops)(?: an?)? ({TRAITS})",
        lambda m: _detail(_stopping=traits_in(m[1])),
    ),
    (r"user|self|you|yourself", lambda _: _detail(on="user")),
    (
        r"(?:(?:user|self|you|yourself) and )?(?:all |their |your )?(?:allies|team|teammates|party)",
        lambda _: _detail(on="team"),
    ),
    (
        r"(?:while|when|if)(?: this| it)?(?: is)? (?:not active|inactive|off|not in use)",
        lambda _: _detail(_while_off=True),
    ),
    (r"(?:must be )?declared? before(?: the)?(?: def)? roll(?:ing)?", _nothing),
    (r"while active", _nothing),
    (rf"(?:vs|from)(?: an?| all| any)? ({TRAITS})(?: dmg)?(?: only)?", lambda m: _detail(against=traits_in(m[1]))),
    (
        rf"(?:with|for|on|to|(?:when|while) using)(?: an?| all| any)? ({TRAITS})(?: rolls)?(?: only)?",
        lambda m: _detail(using=traits_in(m[1])),
    ),
    (rf"^(?:all )?({TRAITS})(?= )", lambda m: _detail(using=traits_in(m[1]))),
    (
        r"an?|the|and|it|this(?: jutsu)?|they|is|are|will|may|can|also|then|plus|with|to|has|have|deals?|dealing|does"
        r"|gains?|gets?|grants?|gives?|receives?|takes?|suffers?|inflicts?|causes?|applies|makes?|provides?|\+|-",
        _nothing,
    ),
)


@cache
def phrases() -> list[tuple[re.Pattern[str], Rule]]:
    """Every phrase, compiled on first use to keep start-up short. A phrase ends where a word does."""
    table = (*_DAMAGE, *_ROLLS, *_PROTECTION, *_HINDRANCES, *_COSTS, *_DETAILS)
    return [(re.compile(f"(?:{pattern})(?= |$)"), rule) for pattern, rule in table]
