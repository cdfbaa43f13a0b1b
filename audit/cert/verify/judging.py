"""The verdict on a difference between a report and its rerun.

Under the software that a report names, any difference shows that the report is false. Under other
software it may be a change between releases, so it cannot be judged, unless it is in an exact
fraction. An issuer who names software that it did not use thus escapes a failure at best, and never
earns a pass.

Rewording between releases never affects the check of the figures. It does leave the pages
unconfirmed, since a page that was worded differently cannot be told from one that was falsified.
"""

from collections.abc import Collection, Mapping

from audit.cert import folder
from audit.cert.verify.differences import (
    figure_differences,
    with_stated_names,
    wording_differences,
    workbooks_agree,
)
from audit.verdict import Check, Verdict
from engine.schema import quoted

_DIFFERENCES_SHOWN = 5


def figures_check(name: str, stated: object, computed: object, is_same: bool) -> Check:
    """Compare the figures of two documents. `is_same` says that the software is the report's."""
    renamed, names = (computed, []) if is_same else with_stated_names(stated, computed)
    found = [each for each in figure_differences(stated, renamed) if is_same or not each.is_new]
    if not found:
        detail = "Each of these figures came out the same when it was computed again."
        if names:
            listed = "; ".join(f"{quoted(then)} as {quoted(now)}" for then, now in names)
            detail += f" This release words some of the report's labels differently: {listed}."
        return Check(name, Verdict.PASS, detail)
    found.sort(key=lambda each: not each.is_exact)
    examples = "; ".join(map(str, found[:_DIFFERENCES_SHOWN]))
    count = f"{len(found):,} of the report's figures"
    detail = f"{count} came out differently when computed again. For example: {examples}."
    return differing(name, detail, is_same or found[0].is_exact)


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
        detail = f"These parts are not as this installation makes them: {', '.join(names)}."
        return differing("pages", detail, is_same)
    detail = f"These came out the same when they were made again: {', '.join(sorted(pages))}."
    return Check("pages", Verdict.PASS, detail)


def differing(name: str, detail: str, is_certain: bool) -> Check:
    """Return the check that found a difference: a failure if it is certain, and else a doubt."""
    if is_certain:
        return Check(name, Verdict.FAIL, detail)
    doubt = (
        "The report says that other software made it, such as another release of cutcard, which "
        "may explain the difference. To settle that, rerun with the versions that the report lists."
    )
    return Check(name, Verdict.INSUFFICIENT, f"{detail} {doubt}")
