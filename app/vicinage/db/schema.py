"""Every table, for comparing the models with the migrations."""

from vicinage.db import accounts, geographies, jobs, studies, uploads
from vicinage.db.base import Base

MODULES = (accounts, geographies, jobs, studies, uploads)
metadata = Base.metadata
