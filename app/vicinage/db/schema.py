"""Every table, for comparing the models with the migrations."""

from vicinage.db import accounts, geographies, jobs, uploads
from vicinage.db.base import Base

MODULES = (accounts, geographies, jobs, uploads)
metadata = Base.metadata
