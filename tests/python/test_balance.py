import cardlab


def test_variants_come_as_rows_sentences_and_a_report():
    games = ["kuhn-poker", "kuhn-poker:rounds=2"]
    variants = cardlab.balance(game=games, steps="2k", games=200, trainings=2)
    rounds = variants.to_pandas().query("measure == 'rounds'")
    assert list(rounds["value"]) == [10, 2] and list(rounds["difference"])[1] == -8
    assert str(variants).startswith("With rounds=2, a game has 2 rounds")
    assert "How much is luck?" in variants._repr_html_()
