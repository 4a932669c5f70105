"""The Python client. The command line is built on it."""

from vicinage.client.accounts import AccountMethods
from vicinage.client.bundles import BundleMethods
from vicinage.client.geographies import GeographyMethods
from vicinage.client.jobs import Job, JobFailed, JobMethods
from vicinage.client.studies import StudyMethods

__all__ = ["Client", "Job", "JobFailed"]


class Client(AccountMethods, BundleMethods, GeographyMethods, StudyMethods, JobMethods):
    """Reaches the stack under `$VICINAGE_HOME`, or the one at `VICINAGE_URL` with `VICINAGE_KEY`.

    A refused request raises the matching class from `vicinage.errors`.
    """
