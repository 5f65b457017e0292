"""A procedure as a Mermaid flowchart."""

import re
import textwrap

from steering.procedures.model import Procedure, Step


def flowchart(procedure: Procedure) -> str:
    """Forks are diamonds, parallel tracks thick arrows, and `when` a dotted one."""
    # A step's own id could be Mermaid's keyword `end`.
    names = {step.id: f"s{number}" for number, step in enumerate(procedure.walk())}
    lines = [f"{names[step.id]}{_shape(step)}" for step in procedure.walk()]

    def connect(step: Step, after: list[str], arrow: str = "-->") -> list[str]:
        """Draws the ways into and through a step, and returns the nodes where it can end."""
        name = names[step.id]
        if step.when:
            lines.extend(f"{names[needed]} -.-> {name}" for needed in step.when)
        else:
            lines.extend(f"{source} {arrow} {name}" for source in after)
        ends = [name]
        for child in step.sequential:
            ends = connect(child, ends)
        if step.parallel or step.choices:
            ends = [
                end
                for child in step.children
                for end in connect(child, [name], _arrow(child) if step.choices else "==>")
            ]
        # A step that may be skipped leaves the other routes open.
        return (
            ends + [a for a in after if a not in map(names.get, step.when)] if step.when else ends
        )

    ends: list[str] = []
    for stage in procedure.chain:
        ends = connect(stage, ends)
    return "\n    ".join(["flowchart TD", *lines])


def _shape(step: Step) -> str:
    if step.choices:
        return f"{{{_quoted(step.question)}}}"
    return f"[{_quoted(step.title or step.conclusion or step.directive or step.label)}]"


def _arrow(choice: Step) -> str:
    return f"-->|{_quoted(choice.condition)}|"


def _quoted(text: str) -> str:
    escaped = (
        re.sub(r"[\"#&<>`|%\\]", lambda found: f"#{ord(found[0])};", line)
        for line in textwrap.wrap(text, 40, max_lines=4, placeholder="…")
    )
    return f'"{"<br>".join(escaped)}"'
