from lineage_pipeline.formats.code.python.values import Unknown


def test_a_value_prints_nothing_that_it_refers_to():
    # Values share their parts, so printing them whole takes exponential time.
    value = Unknown("hook", assigned={"other": Unknown("a", Unknown("b"))})
    assert str([value, value.assigned["other"]]) == "[<hook>, <a>]"
