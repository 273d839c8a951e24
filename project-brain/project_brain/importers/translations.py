"""The words of decision records in other languages. Adding one is adding a row."""

from __future__ import annotations

import re
from typing import NamedTuple


class Translation(NamedTuple):
    """Each is a pattern in lower case: three labels or headings, then the statuses."""

    status: str
    date: str
    decision: str
    proposed: str
    accepted: str
    rejected: str
    superseded: str


_LANGUAGES = {
    "German": Translation(
        status="zustand",
        date="datum",
        decision="entscheidung",
        proposed="vorgeschlagen|vorschlag|entwurf|offen",
        accepted="akzeptiert|angenommen|beschlossen|entschieden|umgesetzt|genehmigt|aktiv|gültig",
        rejected="abgelehnt|verworfen|nicht (?:akzeptiert|angenommen)",
        superseded="ersetzt|abgelöst|überholt|veraltet",
    ),
    "Dutch": Translation(
        status="status",
        date="datum",
        decision="besluit|beslissing",
        proposed="voorgesteld|voorstel",
        accepted="geaccepteerd|aanvaard|goedgekeurd",
        rejected="afgewezen|verworpen",
        superseded="vervangen|verouderd|vervallen",
    ),
    "French": Translation(
        status="statut|[ée]tat",
        date="date",
        decision="décision",
        proposed="proposée?|brouillon",
        accepted="(?:accept|adopt|approuv|valid|implément|act)ée?|accepte|en vigueur",
        rejected="(?:rejet|refus|abandonn|non accept)ée?",
        superseded="(?:remplac|dépréci)ée?|obsolète",
    ),
    "Spanish": Translation(
        status="estado",
        date="fecha",
        decision="decisión",
        proposed="propuest[oa]|borrador|pendiente",
        accepted="(?:acept|aprob|implement|adopt)ad[oa]|vigente",
        rejected="(?:rechaz|descart|no acept)ad[oa]",
        superseded="(?:reemplazad|sustituid|obsolet|deprecad)[oa]",
    ),
    "Portuguese": Translation(
        status="estado|situação",
        date="data",
        decision="decisão",
        proposed="propost[oa]|rascunho",
        accepted="aceit[oae]|(?:aprov|adot)ad[oa]",
        rejected="(?:rejeitad|recusad|não aceit)[oa]",
        superseded="(?:substitu[íi]d|depreciad|descontinuad)[oa]",
    ),
    "Italian": Translation(
        status="stato",
        date="data",
        decision="decisione",
        proposed="propost[oa]|bozza",
        accepted="(?:accett|approv)at[oa]",
        rejected="(?:rifiutat|respint|non accettat)[oa]",
        superseded="(?:sostituit|superat|deprecat)[oa]",
    ),
    "Polish": Translation(
        status="status",
        date="data",
        decision="decyzja",
        proposed="(?:za)?proponowan[aye]|propozycja|szkic",
        accepted="(?:zaakceptowan|przyjęt|zatwierdzon|wdrożon)[ayeo]",
        rejected="(?:odrzucon|wycofan)[ayeo]",
        superseded="(?:zastąpion|przestarzał|nieaktualn)[aye]",
    ),
    "Russian": Translation(
        status="статус",
        date="дата",
        decision="решение",
        proposed="предложен[оа]?|черновик",
        accepted="(?:принят|утвержд[её]н|реализован)[оа]?|действует",
        rejected="(?:отклон[её]н|отмен[её]н|не принят)[оа]?",
        superseded="(?:замен[её]н|устарел)[оа]?",
    ),
    "Chinese": Translation(
        status="状态|狀態",
        date="日期",
        decision="决策|决定|決策",
        proposed="提议|提議|草案|草稿|待定",
        accepted="已?(?:接受|采纳|採納|批准|通过|实施|确认|确定)",
        rejected="已?(?:拒绝|拒絕|否决)|[不未](?:接受|采纳|通过)",
        superseded="已?(?:废弃|廢棄|弃用|被?取代|被?替代)",
    ),
    "Japanese": Translation(
        status="ステータス|状態",
        date="日付|決定日|作成日",
        decision="決定",
        proposed="提案中?|検討中|未承認",
        accepted="(?:承認|採用|採択|確定|受理)(?:済み?)?",
        rejected="却下|不採用|棄却",
        superseded="廃止|非推奨|置き?換え?",
    ),
    "Korean": Translation(
        status="상태",
        date="날짜|일자|작성일",
        decision="결정",
        proposed="제안됨?|초안",
        accepted="(?:승인|채택|수락|확정)됨?",
        rejected="(?:거부|기각|반려)됨?",
        superseded="(?:폐기|대체)됨?",
    ),
}
# How each month's name starts in those of them that have names for months.
MONTHS = (
    "jan|ene|gen|sty|янв", "f[eé][bv]|lut|фев", "m[aä]a?r|мар", "a[pbv]r|kwi|апр",
    "ma[iyjg]|mei|ма[йя]", "jun|juin|giu|cze|июн", "jul|juil|lug|lip|июл", "a[ug][go]|août|sie|авг",
    "se[pt]|wrz|сен", "o[ckut]t|paź|окт", "nov|lis|ноя", "d[eéi][cz]|gru|дек",
)  # fmt: skip


def words(column: str) -> str:
    """One pattern for a column of the table."""
    return "|".join(dict.fromkeys(getattr(row, column) for row in _LANGUAGES.values()))


_STAGES = "|".join(
    f"(?P<{stage}>{words(stage)})" for stage in ("proposed", "accepted", "rejected", "superseded")
)
# Only alphabets put spaces between words.
_STATUS = re.compile(f"(?i)(?<![a-zà-ӿ])(?:{_STAGES})(?![a-zà-ӿ])")


def status_in_english(text: str) -> str:
    return _STATUS.sub(lambda match: f" {match.lastgroup} ", text)
