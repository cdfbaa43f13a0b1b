"""`--rerun`, against an issuer who holds the key and lies, and against later releases."""

import io
import zipfile

import msgspec
import pytest
import xlsxwriter

from audit.cert import statement, terms
from audit.cert.clauses.rows import judge
from audit.cert.issue.results import exact_results, results
from audit.cert.verify import rerun
from audit.cert.verify.differences import workbooks_agree
from tests.audit.cert.reports import SMALL, forgetting, forging, results_in, reworded

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def computed(good):
    found = forgetting(good.evidence)
    found.run_rng = found.run_engine = lambda: None
    return judge(found), exact_results(found), results(found, judge(found))


@pytest.fixture
def rerun_of(verify, good, computed, monkeypatch):
    """With the honest work remembered, since no lie here changes what it would give."""
    rows, exact, everything = computed
    pages = {name: (good.folder / name).read_bytes() for name in PAGES}
    monkeypatch.setattr(rerun, "Evidence", lambda *_: good.evidence)
    monkeypatch.setattr(rerun, "judge", lambda _: rows)
    monkeypatch.setattr(rerun, "exact_results", lambda _: exact)
    monkeypatch.setattr(rerun, "results", lambda *_: everything)
    monkeypatch.setattr(rerun, "page_files", lambda *_: pages)

    def run(option="--rerun"):
        found = verify(option)
        assert not found.err
        return found.code, [
            each["name"] for each in found.json["checks"] if each["verdict"] != "pass"
        ]

    return run


PAGES = ("report.html", "report.pdf", "par-sheet.xlsx")


@pytest.fixture
def later_release(monkeypatch):
    monkeypatch.setattr(statement, "fingerprints", lambda _packages: {"audit/new.py": "00"})


def change_terms(signed, figures, **changes):
    stated = signed["predicate"]
    stated["terms"] |= changes
    stated["report_id"] = msgspec.convert(stated["terms"], terms.Terms).report_id
    figures["report_id"] = stated["report_id"]


def test_a_genuine_report_comes_out_the_same(verify, fresh_analyses):
    run = verify("--rerun")
    assert run.code == 0
    names = [each["name"] for each in run.json["checks"]]
    assert names == ["signature", "files", "terms", "exact figures", "all figures", "pages"]


def swap_names(rows):
    rows[0]["name"], rows[1]["name"] = rows[1]["name"], rows[0]["name"]


@pytest.mark.parametrize(
    ("lie", "caught_by"),
    [
        (lambda it: it["exact"]["variance"].update(fraction="1/2"), "exact figures"),
        (lambda it: swap_names(it["exact"]["distribution"]), "exact figures"),
        (lambda it: it["exact"]["distribution"][0].update(name="jackpot"), "exact figures"),
        (lambda it: it["exact"]["wagers"].pop(0), "exact figures"),
        (lambda it: it["rng"][0].update(level=0.5), "all figures"),
        (lambda it: it["rng"][0]["tests"].pop(), "all figures"),
        (lambda it: it["engine"][0]["outcomes"][0].update(count=99), "all figures"),
        (lambda it: it["clauses"][0]["runs"][0].update(evidence="A billion rounds."), "pages"),
        (lambda it: it["exact"].update(assumptions=[]), "pages"),
    ],
)
def test_a_lie_in_the_results_is_caught(rerun_of, folder, good, lie, caught_by):
    with forging(folder, good) as (_signed, figures):
        lie(figures)
    code, failed = rerun_of()
    assert (code, failed[0]) == (1, caught_by)
    assert rerun_of("--rerun-exact")[0] == (caught_by == "exact figures")


@pytest.mark.parametrize(
    "changes",
    [
        {"seed_source": "derived"},
        {"is_quick": False},
        {"math_digest": "0" * 64},
        {"samples": {"shuffles": 5001, "bit_sequences": 1, "rounds": 1000}},
    ],
)
def test_a_lie_in_the_terms_is_caught(rerun_of, folder, good, changes):
    with forging(folder, good) as parts:
        change_terms(*parts, **changes)
    assert rerun_of() == (1, ["terms"])


def with_another_rtp(workbook):
    written = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(workbook)) as old, zipfile.ZipFile(written, "w") as new:
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(b"<v>0.9954", b"<v>0.9964"))
    return written.getvalue()


@pytest.mark.parametrize(
    ("name", "edit", "caught_by"),
    [
        ("report.html", lambda old: old.replace(b"99.54", b"99.64"), "pages"),
        ("report.pdf", lambda old: old + b"\n", "pages"),
        ("par-sheet.xlsx", with_another_rtp, "pages"),
        ("par-sheet.xlsx", lambda _old: b"no workbook", "pages"),
        ("certificate.pdf", lambda _old: b"more", "pages"),
        ("game.toml", lambda old: old.replace(b"flush = 6", b"flush = 7"), "terms"),
    ],
)
@pytest.mark.parametrize("names_other_software", [False, True])
def test_a_false_file_never_passes(
    rerun_of, folder, good, name, edit, caught_by, names_other_software
):
    with forging(folder, good) as (signed, _figures):
        (folder / name).touch()
        (folder / name).write_bytes(edit((folder / name).read_bytes()))
        if names_other_software:
            signed["predicate"]["software"]["audit_digest"] = "0" * 64
    assert rerun_of() == (3 if names_other_software else 1, [caught_by])


@pytest.mark.usefixtures("later_release")
class TestInALaterRelease:
    def test_new_keys_change_nothing(self, rerun_of, monkeypatch, good):
        more = results_in(good.folder)
        more["exact"]["median"], more["rng"][0]["tests"][0]["power"] = {"fraction": "1/1"}, 0.9
        more["remark"] = "New."
        monkeypatch.setattr(rerun, "results", lambda *_: more)
        monkeypatch.setattr(rerun, "exact_results", lambda _: more["exact"])
        assert rerun_of() == (0, [])

    def test_rewording_leaves_only_the_pages_unconfirmed(self, rerun_of, verify, monkeypatch, good):
        later = reworded(results_in(good.folder))
        monkeypatch.setattr(rerun, "results", lambda *_: later)
        monkeypatch.setattr(rerun, "exact_results", lambda _: later["exact"])
        assert verify().code == 0
        assert rerun_of("--rerun-exact") == (0, [])
        assert rerun_of() == (3, ["pages"])
        found = verify("--rerun").json
        assert "is genuine" in found["conclusion"]
        assert "all its figures came out the same" in found["conclusion"]
        assert '"flush" as "In other words, flush"' in found["checks"][3]["detail"]

    @pytest.mark.parametrize(
        ("lie", "code"),
        [(swap_names, 1), (lambda rows: rows[0].update(rows[1], name="jackpot"), 3)],
    )
    def test_a_new_name_cannot_hide_a_false_figure(self, rerun_of, folder, good, lie, code):
        with forging(folder, good) as (_signed, figures):
            lie(figures["exact"]["distribution"])
        assert rerun_of("--rerun-exact") == (code, ["exact figures"])

    def test_another_battery_cannot_be_judged(self, rerun_of, monkeypatch, good):
        more = results_in(good.folder)
        more["rng"][0]["tests"].insert(0, {"name": "new", "p_values": [0.5]})
        monkeypatch.setattr(rerun, "results", lambda *_: more)
        assert rerun_of() == (3, ["all figures"])
        assert rerun_of("--rerun-exact") == (0, [])

    def test_other_sample_sizes_cannot_be_judged(self, rerun_of, monkeypatch):
        monkeypatch.setattr(terms, "QUICK", msgspec.structs.replace(SMALL, rounds=9_000))
        assert rerun_of() == (3, ["terms"])
        assert rerun_of("--rerun-exact") == (0, [])

    def test_another_build_cannot_speak_for_the_examined_one(self, rerun_of, monkeypatch):
        monkeypatch.setattr(rerun, "build_digest", lambda: "0" * 64)
        assert rerun_of() == (3, ["build"])
        assert rerun_of("--rerun-exact") == (0, [])

    def test_a_false_fraction_still_fails(self, rerun_of, folder, good):
        with forging(folder, good) as (signed, figures):
            signed["predicate"]["rtp"]["fraction"] = figures["exact"]["rtp"]["fraction"] = "1/1"
        assert rerun_of("--rerun-exact") == (1, ["exact figures"])


def test_a_report_id_never_moves():
    samples = terms.Samples(5000, 1, 1000)
    fixed = terms.Terms("g", "0" * 64, "1" * 64, "2" * 64, "ab", "given", True, samples, ("uk",), 5)
    assert fixed.report_id == "CC-13F3-F92A-7DFE"


@pytest.mark.parametrize(
    ("stated", "computed", "agree"), [(2_598_961, 2_598_960, False), (0.99999999, 1, True)]
)
def test_a_workbooks_counts_must_be_equal_but_its_floats_only_close(stated, computed, agree):
    def workbook(number):
        with xlsxwriter.Workbook(content := io.BytesIO()) as book:
            book.add_worksheet().write(0, 0, number)
        return content.getvalue()

    assert workbooks_agree(workbook(stated), workbook(computed)) == agree
