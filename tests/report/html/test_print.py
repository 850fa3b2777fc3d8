import re

import numpy as np
import pypdfium2
from playwright.sync_api import expect

import defectguard

LOW_RISK_BAR = (0x84, 0x96, 0xAD)
INK = (0x1A, 0x20, 0x2C)


def pixels(image, colour):
    return np.count_nonzero((image[..., :3] == colour).all(axis=-1))


def test_paper_has_every_entry_with_bars_and_dark_ink_and_the_screen_is_put_back(
    open_report, printed, project
):
    page = open_report("scan", project, view="#budget=1000&language=Python")
    entries = int(page.inner_text("#review-result").split()[0])
    sheets = printed(page)
    text = "".join(text for text, _ in sheets)
    assert len(re.findall(r"Lines \d+-\d+", text)) == entries > 15
    files = [file.path for file in defectguard.scan(project).files if file.language == "Python"]
    assert all(path in text.partition("What to read first")[0] for path in files)
    assert "Filtered by language “Python”" in text
    assert "Complexity" in sheets[1][0]
    assert pixels(sheets[0][1], INK) > 1000
    assert sum(pixels(image, LOW_RISK_BAR) for _, image in sheets) > 1000

    expect(page.locator("#regions tbody tr")).to_have_count(15)
    width = page.evaluate("document.getElementById('map').clientWidth")
    assert width > 1000
    expect(page.locator("#map svg").first).to_have_attribute("width", str(width))


def test_charts_are_neither_split_nor_cropped(open_report, printed, judged):
    sheets = [text for text, _ in printed(open_report("backtest", judged), "Letter")]
    titles = [len(re.findall("Fixes caught for the|Predicted against", text)) for text in sheets]
    assert sum(titles) == 2
    assert [text.count("0% 20% 40% 60% 80% 100%") for text in sheets] == titles
    assert [len(re.findall("Lines read|Predicted chance", text)) for text in sheets] == titles


def test_an_open_panel_is_printed_whole_and_alone(open_report, project, tmp_path):
    report = tmp_path / "lcov.info"
    report.write_text("SF:gone.py\nDA:1,1\nend_of_record\n")
    page = open_report("scan", project, "--embed-source", "--coverage", report, view="#file=web/ui/view.js")
    with pypdfium2.PdfDocument(page.pdf()) as pdf:
        text = "".join(sheet.get_textpage().get_text_bounded() for sheet in pdf)
    assert text.count("return x ? 1 : 2;") == len(re.findall(r"show \d+-\d+", text)) == 30
    assert "What to read first" not in text
    assert "matches no file" in page.inner_text("#notices")
    assert "matches no file" not in text
