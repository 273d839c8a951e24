"""What search knows of English beyond suffixes."""

from __future__ import annotations

STOP_WORDS = frozenset(
    """a about after again all also am an and any are as at be because been before being both but
    by can could did do does doing during each for from had has have having he her here hers him
    his how i if in into is it its itself just may me might more most much must my no nor not of
    on or other our ours own same shall she should so some such than that the their theirs them
    then there these they this those through to too until us very was we were what when where
    whether which while who whom whose why will with would you your yours many
    cant cannot dont doesnt didnt isnt arent wasnt wont""".split()
)
# The stop words that titles use. Each is its own stem.
TITLE_FILLER = "a an and as at by for from how in is of on or the to what with your".split()

# A word, then the forms of it that no suffix rule reaches. Forms that are common words in their
# own right (left, saw, bit, led, rose) are not listed.
_IRREGULAR = """
    become became, begin began begun, break broke broken, bring brought, build built, buy bought,
    catch caught, choose chose chosen, come came, deal dealt, draw drew drawn, drive drove driven,
    eat ate eaten, fall fell fallen, feed fed, feel felt, fight fought, find found, fly flew flown,
    forbid forbade forbidden, forget forgot forgotten, freeze froze frozen, get got gotten,
    give gave given, go goes went gone, grow grew grown, hang hung, hear heard, hide hid hidden,
    hold held, keep kept, know knew known, learn learnt, lose lost, make made, mean meant,
    meet met, override overrode overridden, overwrite overwrote overwritten, pay paid,
    rebuild rebuilt, rewrite rewrote rewritten, ride rode ridden, run ran, say said, see seen,
    seek sought, sell sold, send sent, show shown, sing sang sung, sit sat, sleep slept,
    speak spoke spoken, spend spent, stand stood, steal stole stolen, stick stuck, swim swam,
    take took taken, teach taught, tell told, think thought, throw threw thrown,
    understand understood, wake woke woken, wear wore worn, win won, write wrote written,
    child children, man men, woman women, person people, foot feet, tooth teeth, mouse mice,
    index indices, matrix matrices, vertex vertices, criterion criteria, analysis analyses,
    alias aliases, status statuses, schema schemata, fail failure failures, add added adding
"""
# A word, then the short forms that programmers use for it and for nothing else.
_ABBREVIATED = """
    administrator admin admins, application app apps, argument arg args, attribute attr attrs,
    certificate cert certs, command cmd, configuration config configs cfg, database db dbs,
    dependency deps, directory dir dirs, documentation docs, environment env, error err,
    function func, information info, initialize init, javascript js,
    library lib libs, maximum max, message msg, minimum min, package pkg, parameter param params,
    postgresql postgres, repository repo repos, specification spec specs, statistics stats,
    temporary tmp, utility util utils, variable var vars
"""
_RESPELT = """
    behavior behaviour behaviours, color colour colours, favorite favourite favourites,
    neighbor neighbour neighbours, center centre, license licence, catalog catalogue,
    analyze analyse analysed, 2 two, 3 three, 4 four, 5 five, 6 six, 7 seven, 8 eight, 9 nine, 10 ten
"""
USUAL = {
    form: words[0]
    for words in map(str.split, ",".join((_IRREGULAR, _ABBREVIATED, _RESPELT)).split(","))
    for form in words[1:]
}
_BRITISH_ENDINGS = ("ise", "ised", "ises", "ising", "iser", "isers", "isation", "isations")


def usual_form(word: str) -> str:
    """One form for those that mean the same: `wrote` is `write`, and `db` is `database`."""
    if word.endswith(_BRITISH_ENDINGS):
        root, _, ending = word.rpartition("is")
        # A short root marks a word that has no -ize spelling: raise, promise, precise.
        return f"{root}iz{ending}" if len(root) > 4 else word
    return USUAL.get(word, word)
