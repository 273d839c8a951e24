"""Words that people use in any project, and that therefore say little about which note they mean.

A brain of ten notes cannot teach that "fix" is common and "nonce" is not.
"""

from __future__ import annotations

from project_brain.search.english import STOP_WORDS

# How people talk. These are no evidence at all.
_TALK = """
    above across actually against ago ahead almost alone along already alright always anybody
    anymore anyone anything anyway around ask asked asking away back bad basically best better big
    bit came come comes coming continue cool couldnt course currently day definitely done down
    earlier easy either else enough even ever every everyone everything everywhere exactly far feel
    few fine first get gets getting give given gives go goes going gone gonna good got great guess
    happen happened happening happens happy hello help hey hi hmm idea im instead ive keep keeps
    kept kind know last later least less let lets like likely little look looked looking looks lot
    made make makes making maybe mean means meant mind nah need needed needs never new next nice
    nobody nope nothing now off oh ok okay old once one ones only out over perhaps please pls point
    pretty probably put puts quick quite rather really right said say says see seeing seem seems
    seen shouldnt simple simply since somebody somehow someone something sometimes soon sorry sound
    sounds still stuff sure take takes tell thank thanks thats theres thing things think though
    thought today together told tomorrow totally tried tries try trying under understand unless up
    use used uses using via want wanted wants way well went whatever whats whole within without
    wonder work worked working works wouldnt wrong yeah yep yes yesterday yet
""".split()

# What programmers do and handle, whatever the program.
_TRADE = """
    able accept access action add added agent allow another api app application apply approach
    argument available avoid base based begin behavior below block branch break broken bug build
    call called caller case cause change changed check ci class clean cleanup clear click close code
    command comment commit common compare complete config configuration confirm contain content
    context copy correct count cover create current custom data debug default define delete
    dependency describe description design detail different diff directly directory disable display
    doc document documentation edit empty enable end ensure entry error example exception execute
    exist existing exit expect expected explain extra fail failed failure false feature field file
    final find finish fix flag folder follow following format found full function generate git
    github handle hard high id implement implementation import improve include info information init
    inside input install instance invalid issue item key large latest left level library line link
    lint list load local log logic long low main manual match merge message method minute missing
    mode model modify move multiple name none normal note null number object open option order
    original output package page parameter part pass path per place plan possible pr prefer previous
    print problem process project proper provide pull push python question raise read readme ready
    real reason refactor reference release remove rename replace repo report repository require
    result return review root run running save script second section send separate set
    setting setup short show side single skip small source specific src start state status step stop
    store string structure summary support switch system task test testing text throw time tool top
    true turn two type undefined undo unit update user valid value variable verify version view wait
    warning write 0 1 2 3 4 5 assertionerror attributeerror fatal importerror indexerror javascript
    keyerror nullpointerexception runtimeerror syntaxerror traceback typeerror typescript valueerror
    warn
""".split()
TALK, TRADE = STOP_WORDS.union(_TALK), frozenset(_TRADE)
