"""The background check's status, as metrics."""

from prometheus_client.core import GaugeMetricFamily

from audit.service.log_check.status import Status
from audit.verdict import Verdict


def verification_gauges(status: Status, now: int) -> list[GaugeMetricFamily]:
    """How far the log is verified, when, and with how many findings. A time is 0 for never."""
    newest, whole = status.newest, status.whole
    readings = {
        "cutcard_log_sound": (
            "1 if verification is running, has been over the whole log, and has no findings",
            int(status.verdict(now) == Verdict.PASS),
        ),
        "cutcard_log_findings": ("Faults that verification found", status.finding_count),
        "cutcard_verified_records": ("Records verified so far", newest.size if newest else 0),
        "cutcard_verified_timestamp_seconds": (
            "When new records were last checked",
            newest.at / 1000 if newest else 0,
        ),
        "cutcard_whole_check_timestamp_seconds": (
            "When the last check of the whole log ended",
            whole.at / 1000 if whole else 0,
        ),
    }
    return [GaugeMetricFamily(name, *reading) for name, reading in readings.items()]
