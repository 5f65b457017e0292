"""«Всегда», «в любом случае» and «что бы ни…» need a rule with no limits left unsaid."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from kg.russian.clauses import CONSENT, ClauseKind
from kg.russian.words import Word, marker, printed
from steering.claims.limits import Limit, limits_of
from steering.claims.propositions import Fault, Part, difference
from steering.claims.sentences import Sentence
from steering.runs.records.claims import Check, Verdict

_ABSOLUTE = marker(
    r"""(?<!не )всегда|никогда|всякий раз|абсолютно|автоматически|безусловно|безоговорочно|
    (?:в|во|при) (?:люб\w+|всех|всяк\w+) (?:\w+ ){0,2}(?:случа|обстоятельств|услови|ситуаци)\w*|
    ни (?:в|при) (?:как\w+|коем) \w+|без (?:\w+ )?(?:исключени|оговорок|услови|ограничени)\w*|
    исключени\w+ (?:\w+ ){0,3}(?:нет|не (?:допуска|быва|предусм|существу|зна)\w+)|
    нет (?:\w+ )?исключений|ино\w+ (?:\w+ ){0,3}(?:нельзя|невозможно)|нельзя (?:\w+ ){0,3}ино\w+"""
)
_REGARDLESS = marker(r"бы (?:\w+ ){0,3}ни|(?:независимо|вне зависимости) от|невзирая на|неважно")
_EVEN = marker(r"даже|несмотря на")
_ANY = marker(r"(?:люб|всяк)(?:ой|ий|ая|ое|ые|ие|ого|ому|ую|ых|их|ым|им|ыми|ом)")
_ALL = marker(r"(?:люб|всяк|кажд)\w+|все|всех|всем|всего")
_CONCESSIVE = marker(
    r"""независимо|вне зависимости|в том числе|включая|даже|несмотря|бы то ни|люб\w+|всяк\w+|
    и (?:в случае|до|после|при|без)"""
)
_ALONE = marker(r"единолично|в одностороннем порядке|сам[аи]?|самостоятельно")
_SETS_ASIDE = marker(r"(?:независимо|вне зависимости) от|(?:невзирая|несмотря) на|даже без")


def check_absolutes(part: Part) -> Iterator[Fault]:
    claim = part.sentence
    whole = replace(part, places=range(len(claim.words)))
    own = whole.rule
    yield from _alone(part)
    concedes = bool(own.places(_CONCESSIVE))
    marks = [
        *([] if own.places(_ABSOLUTE) else claim.places(_ABSOLUTE)),
        *([] if concedes else claim.places(_REGARDLESS) + claim.places(_EVEN)),
        *([] if own.places(_ALL) else claim.places(_ANY)),
    ]
    absolute = next((claim.at(mark) for mark in marks if mark.start in part.places), None)
    if absolute is None:
        return
    for limit in _unmet(whole, anywhere=not _EVEN.fullmatch(printed(absolute).lower())):
        reason = f"В утверждении — «{printed(absolute)}», а норма оговаривает: «{printed(limit)}»."
        # A participle may describe another member of the rule's list.
        verdict = Verdict.NOT_STATED if "PRTF" in limit[0].tags else Verdict.CONTRADICTED
        yield Fault(Check.CONDITION, verdict, reason, limit)
    for mark in [] if concedes else claim.places(_REGARDLESS):
        reason = f"В норме нет оговорки «{printed(claim.words[mark.start : mark.stop + 2])}»."
        yield Fault(Check.CONDITION, Verdict.NOT_STATED, reason)


def _alone(part: Part) -> Iterator[Fault]:
    """«определяет сам» for «определяется по соглашению»"""
    claim, rule = part.sentence, part.rule
    if claim.places(CONSENT) or claim.is_negative or rule.places(_ALONE):
        return
    for alone in (at for at in claim.places(_ALONE) if at.start in part.places):
        for consent in rule.places(CONSENT):
            reason = difference(claim.at(alone), rule.at(consent))
            yield Fault(Check.CONDITION, Verdict.CONTRADICTED, reason, rule.at(consent))


def _unmet(whole: Part, *, anywhere: bool) -> Iterator[Sequence[Word]]:
    """Every limit on the same action counts here, in whichever sentence it stands."""
    claim, own = whole.sentence, whole.rule
    actions = [action for action in own.actions if action.among(claim.words)] or own.actions
    for rule in whole.ranked if anywhere else [own]:
        is_same_action = any(action.among(actions) for action in rule.actions)
        if rule is not own and is_same_action and rule.is_negative and not claim.is_negative:
            yield rule.words
        # The other items of a list are other cases, not limits on this one.
        if rule is own or not rule.own_start:
            for limit in limits_of(whole, rule, strictly=rule is own):
                applies = rule is own or is_same_action
                if limit.kind is ClauseKind.EXCEPTION or (applies and not _is_met(claim, limit)):
                    yield limit.words


def _is_met(claim: Sentence, limit: Limit) -> bool:
    # «независимо от его согласия» names the condition only to set it aside.
    for mark in claim.places(_SETS_ASIDE):
        if any(word.among(claim.words[mark.stop : mark.stop + 4]) for word in limit.terms):
            return False
    named = limit.named_in(claim)
    has_condition = bool(claim.words_of(ClauseKind.CONDITION, ClauseKind.CONSENT))
    return 2 * len(named) > len(limit.terms) or (bool(named) and has_condition) or not limit.terms
