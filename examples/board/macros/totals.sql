{% macro totals(relation, except) %}
  {%- for column in adapter.get_columns_in_relation(relation) if column.name not in except %}
    sum({{ column.name }}) as {{ column.name }}{{ "," if not loop.last }}
  {%- endfor %}
{% endmacro %}
