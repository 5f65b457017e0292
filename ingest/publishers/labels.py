"""The words with which publishers open their notes and stamp their pages."""

import re

CONSULTANT_NOTE = r"КонсультантПлюс: примечание\.?"
CONSULTANT_LIST = "Список изменяющих документов"
GARANT_COMMENT = "ГАРАНТ:|Комментарий ГАРАНТа"
GARANT_HISTORY = "Информация об изменениях:"

# Always begins a paragraph, whatever the line before it looks like.
LABEL = re.compile(
    f"{CONSULTANT_NOTE}|{CONSULTANT_LIST}|{GARANT_COMMENT}|{GARANT_HISTORY}"
    r"|С изменениями и дополнениями от:|Комментарий к стать|_{10}|(?:\*\(\d+\)|<[\d*]+>) [А-ЯЁ]"
)
_STAMPS = (
    r"Документ предоставлен +КонсультантПлюс",
    r"Дата сохранения: [\d.]+",
    r"КонсультантПлюс",
    r"надежная правовая поддержка",
    r"www\.consultant\.ru",
    r"Страница +\d+(?: +из +\d+)?",
    r"(?:[\d.]{10} +)?Система ГАРАНТ(?: +[\d/]+)?",
    r"Внимание! (?:Документ|О порядке|Дополнительную информацию).{0,200}",
    r"ИС [«\"](?:Кодекс|Техэксперт).{0,60}",
    r"Документ сохранен с портала docs\.cntd\.ru.{0,120}",
)
STAMP = re.compile(rf"(?:(?:{'|'.join(_STAMPS)}) *){{1,4}}")
