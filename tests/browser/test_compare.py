import re

from tests.browser import driver


def test_the_report_is_of_the_typed_precision_and_states_the_matched_thresholds(page, server):
    driver.open_page(page, server, "compare", "model=crf&model=ssvm&matched=1&threshold=ORG:0.123")
    page.get_by_role("spinbutton", name="Precision wanted (%)").fill("90")
    with page.expect_download() as download:
        page.get_by_role("button", name="Save as an HTML report").click()
    report = download.value.path().read_text()
    lines = re.findall("^<p>(.*)</p>$", report[report.index("<h1>") :], re.MULTILINE)
    assert lines[0].startswith("At 90% precision on ORG")
    assert "0.123" not in " ".join(lines)
    assert any(re.match(r"The charts show crf with a threshold .* for ORG", line) for line in lines)
