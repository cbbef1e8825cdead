from reference_streams import STORED, dump


def test_the_package_gives_the_tokens_that_java_checks():
    assert dump() == STORED.read_text("utf-8")
