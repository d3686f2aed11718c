from tests.corpus.exports import MENTIONS, annotation, lines, task, values


def test_agreement_or_a_ground_truth_needs_no_choice(read):
    assert read(lines(task(annotation(values()), annotation(values()[::-1]))))[0] == MENTIONS
    assert read(lines(task(annotation([]), annotation(values(), ground_truth=True))))[0] == MENTIONS


def test_label_studios_predictions_count_only_as_predictions(read):
    content = lines(task(annotation(values()), predictions=[annotation(values()[1:])]))
    assert (read(content)[0], read(content, role="predictions")[0]) == (MENTIONS, MENTIONS[1:])
