"""`python -m vicinage_worker [QUEUE [SLOTS]]` serves one queue, or both for `all`."""

import sys

from vicinage.loading import loading_libraries

with loading_libraries():
    from vicinage_worker.processes import main

main(*sys.argv[1:])
