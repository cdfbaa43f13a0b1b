"""The service's check that it is the examined build."""

from collections.abc import Mapping

from audit.cert.manifest import differences, in_words
from engine.build import build_digest, digest_of, fingerprints


class BuildWatch:
    """Compares the installed files with the examined build's, and remembers any mismatch."""

    def __init__(self, examined: Mapping[str, str]) -> None:
        self._examined = examined
        self.found = differences({}, {})
        # It stays, whatever is put back: the wrong code may have been loaded meanwhile.
        self.mismatch: str | None = None

    def check(self) -> None:
        """Compares the files now, and sets `mismatch` if they differ or cannot be read."""
        if self.mismatch:
            return
        try:
            self.found = differences(self._examined, fingerprints())
            problem = in_words(self.found)
        except OSError as error:
            problem = f"A file cannot be read ({error.strerror})."
        except Exception as error:  # a check that broke down must not read as one that passed
            problem = f"The service's files cannot be listed ({type(error).__name__})."
        if not problem and build_digest() != digest_of(self._examined):
            problem = "The service's files were different when it started."
        if problem:
            self.mismatch = (
                f"This is not the examined build. {problem} Install the build that the --build "
                "manifest describes, and restart the service."
            )
