"""The words of decision records in other languages. Adding one is adding a row."""

from __future__ import annotations

import re
from typing import NamedTuple


class Translation(NamedTuple):
    """Each is a pattern in lower case, apart from `months`, which lists twelve names."""

    status: str
    date: str
    context: str
    decision: str
    proposed: str
    accepted: str
    rejected: str
    superseded: str
    superseded_by: str
    supersedes: str
    months: str = ""


_LANGUAGES = {
    "German": Translation(
        status="zustand",
        date="datum",
        context="kontext",
        decision="entscheidung",
        proposed="vorgeschlagen|vorschlag|entwurf|offen",
        accepted="akzeptiert|angenommen|beschlossen|entschieden|umgesetzt|genehmigt|aktiv|gültig",
        rejected="abgelehnt|verworfen|nicht (?:akzeptiert|angenommen)",
        superseded="ersetzt|abgelöst|überholt|veraltet",
        superseded_by="(?:ersetzt|abgelöst|überholt) (?:durch|von)",
        supersedes="ersetzt",
        months="januar februar märz april mai juni juli august september oktober november dezember",
    ),
    "Dutch": Translation(
        status="status",
        date="datum",
        context="context",
        decision="besluit|beslissing",
        proposed="voorgesteld|voorstel",
        accepted="geaccepteerd|aanvaard|goedgekeurd",
        rejected="afgewezen|verworpen",
        superseded="vervangen|verouderd|vervallen",
        superseded_by="vervangen door",
        supersedes="vervangt",
        months="januari februari maart april mei juni juli augustus september oktober november "
        "december",
    ),
    "French": Translation(
        status="statut|[ée]tat",
        date="date",
        context="contexte",
        decision="décision",
        proposed="proposée?|brouillon",
        accepted="(?:accept|adopt|approuv|valid|implément|act)ée?|accepte|en vigueur",
        rejected="(?:rejet|refus|abandonn|non accept)ée?",
        superseded="(?:remplac|dépréci)ée?|obsolète",
        superseded_by="remplacée? par",
        supersedes="remplace",
        months="janvier février mars avril mai juin juillet août septembre octobre novembre décembre",
    ),
    "Spanish": Translation(
        status="estado",
        date="fecha",
        context="contexto",
        decision="decisión",
        proposed="propuest[oa]|borrador|pendiente",
        accepted="(?:acept|aprob|implement|adopt)ad[oa]|vigente",
        rejected="(?:rechaz|descart|no acept)ad[oa]",
        superseded="(?:reemplazad|sustituid|obsolet|deprecad)[oa]",
        superseded_by="(?:reemplazad|sustituid)[oa] por",
        supersedes="(?:reemplaza|sustituye)(?: al?)?",
        months="enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre "
        "diciembre",
    ),
    "Portuguese": Translation(
        status="estado|situação",
        date="data",
        context="contexto",
        decision="decisão",
        proposed="propost[oa]|rascunho",
        accepted="aceit[oae]|(?:aprov|adot)ad[oa]",
        rejected="(?:rejeitad|recusad|não aceit)[oa]",
        superseded="(?:substitu[íi]d|depreciad|descontinuad)[oa]",
        superseded_by="substitu[íi]d[oa] (?:por|pel[oa])",
        supersedes="substitui(?: [oa])?",
        months="janeiro fevereiro março abril maio junho julho agosto setembro outubro novembro "
        "dezembro",
    ),
    "Italian": Translation(
        status="stato",
        date="data",
        context="contesto",
        decision="decisione",
        proposed="propost[oa]|bozza",
        accepted="(?:accett|approv)at[oa]",
        rejected="(?:rifiutat|respint|non accettat)[oa]",
        superseded="(?:sostituit|superat|deprecat)[oa]",
        superseded_by="(?:sostituit|superat)[oa] da",
        supersedes="sostituisce",
        months="gennaio febbraio marzo aprile maggio giugno luglio agosto settembre ottobre "
        "novembre dicembre",
    ),
    "Polish": Translation(
        status="status",
        date="data",
        context="kontekst",
        decision="decyzja",
        proposed="(?:za)?proponowan[aye]|propozycja|szkic",
        accepted="(?:zaakceptowan|przyjęt|zatwierdzon|wdrożon)[ayeo]",
        rejected="(?:odrzucon|wycofan)[ayeo]",
        superseded="(?:zastąpion|przestarzał|nieaktualn)[aye]",
        superseded_by="zastąpion[aye] przez",
        supersedes="zastępuje",
        months="stycznia lutego marca kwietnia maja czerwca lipca sierpnia września października "
        "listopada grudnia",
    ),
    "Russian": Translation(
        status="статус",
        date="дата",
        context="контекст",
        decision="решение",
        proposed="предложен[оа]?|черновик",
        accepted="(?:принят|утвержд[её]н|реализован)[оа]?|действует",
        rejected="(?:отклон[её]н|отмен[её]н|не принят)[оа]?",
        superseded="(?:замен[её]н|устарел)[оа]?",
        superseded_by="замен[её]н[оа]?(?: на)?(?= (?:\\[|adr))",
        supersedes="заменяет",
        months="января февраля марта апреля мая июня июля августа сентября октября ноября декабря",
    ),
    "Chinese": Translation(
        status="状态|狀態",
        date="日期",
        context="背景|上下文",
        decision="决策|决定|決策",
        proposed="提议|提議|草案|草稿|待定",
        accepted="已?(?:接受|采纳|採納|批准|通过|实施|确认|确定)",
        rejected="已?(?:拒绝|拒絕|否决)|[不未](?:接受|采纳|通过)",
        superseded="已?(?:废弃|廢棄|弃用|被?取代|被?替代)",
        superseded_by="已?被(?=.{1,200}(?:取代|替代))",
        supersedes="取代|替代",
    ),
    "Japanese": Translation(
        status="ステータス|状態",
        date="日付|決定日|作成日",
        context="コンテキスト|背景",
        decision="決定",
        proposed="提案中?|検討中|未承認",
        accepted="(?:承認|採用|採択|確定|受理)(?:済み?)?",
        rejected="却下|不採用|棄却",
        superseded="廃止|非推奨|置き?換え?",
        superseded_by="後継",
        supersedes="置き?換え?対象",
    ),
    "Korean": Translation(
        status="상태",
        date="날짜|일자|작성일",
        context="맥락|배경|컨텍스트",
        decision="결정",
        proposed="제안됨?|초안",
        accepted="(?:승인|채택|수락|확정)됨?",
        rejected="(?:거부|기각|반려)됨?",
        superseded="(?:폐기|대체)됨?",
        superseded_by="대체됨(?=:)",
        supersedes="대체함",
    ),
}


def words(column: str) -> str:
    """One pattern for a column of the table."""
    return "|".join(dict.fromkeys(getattr(row, column) for row in _LANGUAGES.values()))


def _months() -> dict[str, int]:
    """By their names, and by any abbreviation that can be only one of them."""
    meanings: dict[str, set[int]] = {}
    for row in _LANGUAGES.values():
        for number, name in enumerate(row.months.split(), 1):
            for spelt in (name, name[:4], name[:3]):
                meanings.setdefault(spelt, set()).add(number)
    return {spelt: min(numbers) for spelt, numbers in meanings.items() if len(numbers) == 1}


MONTHS = _months()
# Only alphabets put spaces between words.
_WORD = "(?i)(?<![a-zà-ӿ])(?:{})(?![a-zà-ӿ])"
_BEFORE_A_REFERENCE = r"(?=[:：* ]{0,5}(?:\[|adr|#?\d{1,4}\b(?![-./]\d)))"
_RELATIONS = re.compile(
    _WORD.format(f"({words('superseded_by')})|(?:{words('supersedes')}){_BEFORE_A_REFERENCE}")
)
_STAGES = ("proposed", "accepted", "rejected", "superseded")
_STATUSES = re.compile(_WORD.format("|".join(f"(?P<{s}>{words(s)})" for s in _STAGES)))


def relations_in_english(text: str) -> str:
    return _RELATIONS.sub(lambda match: "superseded by " if match[1] else "supersedes ", text)


def status_in_english(text: str) -> str:
    return _STATUSES.sub(lambda match: f" {match.lastgroup} ", relations_in_english(text))
