def score(blow, guard, lead=0):
    """The attacker's and the defender's points, or None to roll again. `lead` is what styles add for the attacker."""
    margin = blow + lead - guard
    if margin == 0 and (blow == 20) == (guard == 20):
        return None
    hit = margin > 0 or (margin == 0 and blow == 20)
    return hit + (blow == 20), int(guard == 20)


def over(one, other):
    return max(one, other) >= 7 and one != other
