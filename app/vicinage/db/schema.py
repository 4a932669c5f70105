"""Every table, for comparing the models with the migrations."""

from vicinage.db import accounts, addresses, geographies, jobs, studies, uploads
from vicinage.db.base import Base

MODULES = (accounts, addresses, geographies, jobs, studies, uploads)
metadata = Base.metadata
