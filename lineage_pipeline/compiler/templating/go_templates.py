"""Translates Go templates, as sql-runner and Helm use them, to Jinja."""

import re

from lineage_pipeline.core.text.source_text import SourceText

MARK = re.compile(r"\{\{-?\s*(?:(?:if|range|or)\s[^{}]*?)?(?<![\w)\]'\"])\.[A-Za-z_]")
_ACTION = re.compile(r"\{\{-?\s*(?P<word>(?:else\s+if|if|else|end|range|with)\b)?(?P<rest>.*?)-?\}\}", re.DOTALL)
_NAME = re.compile(r"(?<![\w)])\.([A-Za-z_][\w.]*)|\$([A-Za-z_]\w*)")


def as_jinja(text: SourceText) -> SourceText:
    """An action prints the first name in it. Each test is unknown, and a loop runs once or not at all."""

    def translated(action: re.Match[str]) -> str:
        word, rest = " ".join((action["word"] or "").split()), action["rest"].strip()
        test, named = "go." + re.sub(r"\W", "_", f"_{rest}"), _NAME.search(rest)
        if word:
            tag = {"end": "endif", "else": "else", "else if": f"elif {test}"}.get(word, f"if {test}")
            return f"{{% {tag} %}}" + "\n" * action[0].count("\n")
        if rest.startswith("/*") or ":=" in rest:
            return "\n" * action[0].count("\n")
        return f"{{{{ {(named[1] or named[2]).rstrip('.') if named else 'value'} }}}}"

    return text.sub(_ACTION, translated)
