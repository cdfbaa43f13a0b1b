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
        "cutcard_log_findings": ("Findings of verification", status.finding_count),
        "cutcard_verified_records": ("Records verified so far", newest.size if newest else 0),
        "cutcard_verified_timestamp_seconds": (
            "The last check of new records",
            newest.at / 1000 if newest else 0,
        ),
        "cutcard_whole_check_timestamp_seconds": (
            "The end of the last check of the whole log",
            whole.at / 1000 if whole else 0,
        ),
    }
    return [GaugeMetricFamily(name, *reading) for name, reading in readings.items()]
