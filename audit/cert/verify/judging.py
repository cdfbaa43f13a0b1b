"""The verdict on a difference between a report and its rerun.

Under the software that a report names, any difference is a lie. Under other software it may be a
change between releases, so it cannot be judged, unless it is in an exact fraction. An issuer who
names software that it did not use thus escapes a failure at best, and never earns a pass.
"""

from collections.abc import Collection, Mapping

from audit.cert import folder
from audit.cert.verify.differences import figure_differences, wording_differences, workbooks_agree
from audit.verdict import Check, Verdict

_DIFFERENCES_SHOWN = 5


def figures_check(name: str, stated: object, computed: object, is_same: bool) -> Check:
    """Compare the figures of two documents. `is_same` says that the software is the report's."""
    found = [each for each in figure_differences(stated, computed) if is_same or not each.is_new]
    if not found:
        return Check(name, Verdict.PASS, "All that the report gives come out the same.")
    found.sort(key=lambda each: not each.is_exact)
    examples = "; ".join(map(str, found[:_DIFFERENCES_SHOWN]))
    return differing(
        name, f"Figures differ ({len(found):,}): {examples}.", is_same or found[0].is_exact
    )


def pages_check(
    files: Mapping[str, bytes],
    pages: Mapping[str, bytes],
    others: Collection[str],
    stated: object,
    computed: object,
    is_same: bool,
) -> Check:
    """Compare a report's files with pages made again, and the wording of two documents.

    A file that is neither one of the pages nor among the `others` has no place in the report.
    """
    agree = {name: page == files[name] for name, page in pages.items()}
    if folder.XLSX in pages:
        agree[folder.XLSX] = workbooks_agree(files[folder.XLSX], pages[folder.XLSX])
    names = [name for name in sorted(files) if not agree.get(name, name in others)]
    if any(is_same or not each.is_new for each in wording_differences(stated, computed)):
        names.append(f"the wording of {folder.RESULTS} or the statement")
    if names:
        return differing("pages", f"These would not come out so: {', '.join(names)}.", is_same)
    return Check("pages", Verdict.PASS, f"These come out the same: {', '.join(sorted(pages))}.")


def differing(name: str, detail: str, is_certain: bool) -> Check:
    """Return the check that found a difference: a failure if it is certain, and else a doubt."""
    if is_certain:
        return Check(name, Verdict.FAIL, detail)
    doubt = "The report names other software, which may explain that; rerun with that release."
    return Check(name, Verdict.INSUFFICIENT, f"{detail} {doubt}")
