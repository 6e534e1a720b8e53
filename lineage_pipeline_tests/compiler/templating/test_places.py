"""Where the names in a rendered template are cited, and where they can be edited."""

import random
import re

import jinja2
import pytest

from lineage_pipeline.compiler.templating.holes import Holes
from lineage_pipeline.compiler.templating.template import expand
from lineage_pipeline.core.text.source_text import SourceText
from lineage_pipeline_tests.places import Scanned

TABLE = {"t.sql": "create table t (amount int, tax int);"}
DEFINED = "t.sql:1 amount (definition)"

# Each template reads `t.amount`. With it stand all the references to that column.
TEMPLATES = {
    "between tags": ("{# note #}\n{% if true -%}\n\n  select  amount\n{%- endif %} from t", ["4 amount (read)"]),
    "both sides of a test": (
        "select {% if x %}amount{% else %}\namount{% endif %} from t",
        ["1 amount (read)", "2 amount (read)"],
    ),
    "the body of a loop": ("select {% for n in [1, 2] %}amount * {{ n }}, {% endfor %}1 from t", ["1 amount (read)"]),
    "raw": ("select {% raw -%}\n amount {%- endraw %} from t {{ '' }}", ["2 amount (read)"]),
    "a list": (
        "{% set all = ['tax',\n'amount'] %}\nselect {% for c in all %}{{ c }}, {% endfor %}1 from t",
        ["2 amount (read)"],
    ),
    "a mapping": (
        "{% for k, v in {'amount': 'x'}.items() %}\nselect {{ k }} as {{ v }} from t{% endfor %}",
        ["1 amount (read)"],
    ),
    "filters": (
        "{% set c = [' amount', 'tax'] %}\nselect {{ c | map('trim') | map('upper') | join(', ') }} from t",
        ["1 amount (read)"],
    ),
    "methods": ("{% set c = 'tax amount'.split() %}\nselect {{ ','.join(c).lower() }} from t", ["1 amount (read)"]),
    "operators": (
        "{% set c = 'amount' %}\nselect {{ 't.' ~ c }}, {{ c + ' * 2' }}, {{ 'sum(%s)' % c }} from t",
        ["1 amount (read)"],
    ),
    "format": ("{% set c = 'amount' %}\nselect {{ 'sum({})'.format(c) }} from t", ["1 amount (read)"]),
    "an argument": (
        "{% macro half(c) %}{{ c }} / 2{% endmacro %}\nselect {{ half('amount') }} from t",
        ["2 amount (read)"],
    ),
    "a macro's own text": (
        "{% macro net() %}amount - tax{% endmacro %}\nselect {{ net() }} from t",
        ["2 {{ net() }} (generated read)"],
    ),
    "a block": ("{% set q %}\nselect amount from t\n{% endset %}\n{{ q }}", ["2 amount (read)"]),
    "a call block": (
        "{% macro all() %}select {{ caller() }} from t{% endmacro %}\n{% call all() %}\namount{% endcall %}",
        ["3 amount (read)"],
    ),
    "a filter block": ("{% filter upper %}\nselect amount from t{% endfilter %}", ["2 amount (read)"]),
    "part of a name": ("select {{ 'am' }}ount from t", ["1 {{ 'am' }}ount (generated read)"]),
    "an escape": ("select {{ 'amo\\x75nt' }} from t", ["1 {{ 'amo\\x75nt' }} (generated read)"]),
    "a key is not its value": (
        "{% macro name() %}amount{% endmacro %}select\n{{ {'amount': name()}.get('amount') }} from t",
        ["2 {{ {'amount': name()}.get('amount') }} (generated read)"],
    ),
    "two strings that read alike": (
        "select {{ ['amount', 'amount'] | join('+') }} from t",
        ["1 {{ ['amount', 'amount'] | join('+') }} (generated read)"],
    ),
    "a template that fails": ("select {{ 1 / 0 }},\n{% if %} amount from t", ["2 amount (read)"]),
    "Go": ("select {{ .Other\n}}, {{ if .x }}amount{{ end }} from t", ["2 amount (read)"]),
    "SqlRender": (
        "{DEFAULT @a = 1}\nselect {@a == 1} ? {{@b} ? {amount} : {tax}} : {\namount} from t",
        ["2 amount (read)", "3 amount (read)"],
    ),
    "placeholders": ("select '${long_name}', $(x), {y}, amount from t", ["1 amount (read)"]),
    "a placeholder's value": ("select tax,\n${column} from t", ["2 ${column} (generated read)"]),
    "psql": ("\\set s other\nselect 1 from :s.u; select amount from t", ["2 amount (read)"]),
}


@pytest.mark.parametrize("line_end", ["\n", "\r\n"], ids=["LF", "CRLF"])
@pytest.mark.parametrize(("template", "expected"), TEMPLATES.values(), ids=TEMPLATES)
def test_references_through_a_template(template, expected, line_end, tmp_path):
    settings = {".lineage/config.yaml": "variables: {column: amount}"} if "${column}" in template else {}
    scanned = Scanned(tmp_path, TABLE | settings | {"a.sql": template.replace("\n", line_end)})
    assert scanned.references("t", "amount") == [*(f"a.sql:{place}" for place in expected), DEFINED]


def test_an_included_name_is_edited_in_its_file_and_an_imported_macro_generates(tmp_path):
    files = {
        "a.sql": "{% from 'm.j2' import net %}\ninsert into u (x, y) select\n"
        "{% include 'part.j2' %},\n{{ net('tax') }} from t",
        "part.j2": "\n\n  amount * 2",
        "m.j2": "{% macro net(c) %}amount - {{ c }}{% endmacro %}",
    }
    scanned = Scanned(tmp_path, TABLE | files)
    assert scanned.references("t", "amount") == [
        "a.sql:4 {{ net('tax') }} (generated read)",
        "part.j2:3 amount (read)",
        DEFINED,
    ]
    assert scanned.references("t", "tax") == ["a.sql:4 tax (read)", "t.sql:1 tax (definition)"]
    assert scanned.column_edges() == {
        "t.amount -> u.x: a.sql:3 {% include 'part.j2' %}",
        "t.amount -> u.y: a.sql:4 {{ net('tax') }}",
        "t.tax -> u.y: a.sql:4 {{ net('tax') }}",
    }


def test_an_edge_cites_the_tag_and_not_the_string(tmp_path):
    template = "{% set c = 'amount' %}\ninsert into u (x, y)\nselect {{ c }} + 1,\n{{\n  c\n}} from t"
    assert Scanned(tmp_path, TABLE | {"a.sql": template}).column_edges() == {
        "t.amount -> u.x: a.sql:3 {{ c }} + 1",
        "t.amount -> u.y: a.sql:5 c",
    }


def random_template(dice, words, depth=0):
    """No word occurs twice in it."""

    def tag(kind, code):
        left, right = (dice.choice(["", "-"]) for _ in "lr")
        space = dice.choice([" ", "\n  "])
        return f"{{{kind}{left}{space}{code} {right}{'}' if kind == '{' else kind}}}"

    def inner():
        return random_template(dice, words, depth + 1)

    def name():
        return dice.choice(["'{}'", '"{}"']).format(next(words))

    forms = [
        lambda: f"{dice.choice([' ', chr(10), chr(9) + 'é ', chr(13) + chr(10)])}{next(words)} \n",
        lambda: tag("#", "note"),
        lambda: tag("{", f"{name()} ~ ',' ~ {name()} | upper"),
        lambda: tag("{", f"[{name()}, {name()}] | join(', ')"),
        lambda: tag("{", f"twice({name()})"),
        lambda: tag("%", f"for c in [{name()}, {name()}]") + tag("{", "c") + f";{inner()};" + tag("%", "endfor"),
        lambda: tag("%", f"if {dice.random() < 0.5}") + inner() + tag("%", "else") + inner() + tag("%", "endif"),
        lambda: tag("%", "set block") + inner() + tag("%", "endset") + tag("{", "twice(block)"),
    ]
    return ";".join(dice.choice(forms[: 8 if depth < 2 else 5])() for _ in range(dice.randint(1, 3)))


def test_a_rendering_is_jinjas_own_and_each_word_is_spelled_at_its_place():
    for seed in range(150):
        words = (f"w{number}" for number in range(10_000))
        text = "{% macro twice(x) %}({{ x }} + {{ x }}){% endmacro %}" + random_template(random.Random(seed), words)
        [rendering] = expand(SourceText.written(text), {}, Holes(), "postgres").renderings
        assert rendering == jinja2.Template(text, keep_trailing_newline=True).render(), text
        lines = text.split("\n")
        for word in re.finditer(r"(?i)w\d+", rendering):
            span = rendering.span(*word.span()).spelling
            written = lines[span.line - 1][span.position - 1 : span.end_position - 1]
            assert (span.verbatim, written) == (True, word[0].lower()), text


def test_a_template_cannot_reach_what_a_string_knows_of_its_places():
    [rendering] = expand(SourceText.written("select {{ 'a'.runs }}{{ 'a'['part'] }}1"), {}, Holes(), "").renderings
    assert rendering == "select 1"


def test_a_macro_may_render_a_template_of_the_same_shape():
    def rendered(text, variables):
        return expand(SourceText.written(text), variables, Holes(), "").renderings[0]

    inner = {"source": lambda: "orders"}
    outer = {"source": lambda: rendered("{% if true %}(select * from {{ source() }}){% endif %} paid", inner)}
    text = rendered("{% if true %}select id from {{ source() }}{% endif %} limit 1", outer)
    assert text == "select id from (select * from orders) paid limit 1"
