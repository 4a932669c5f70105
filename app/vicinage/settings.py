"""What the API and the workers read from `VICINAGE_*` environment variables."""

from functools import cache
from pathlib import Path

from pydantic import ByteSize, Field, SecretStr
from pydantic_settings import BaseSettings, SettingsConfigDict

from vicinage.home import home_folder


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="VICINAGE_", env_ignore_empty=True)

    home: Path = Field(default_factory=home_folder)
    database_url: str = Field(default="", repr=False)
    broker_url: str = Field(default="", repr=False)
    public_url: str | None = None
    """The address that respondents use, where it differs from the one researchers use."""
    trusted_proxies: str = "127.0.0.1"
    """Comma-separated addresses or networks whose X-Forwarded-* headers are believed."""

    max_upload: ByteSize = ByteSize(2 * 1024**3)
    job_memory: ByteSize = ByteSize(8 * 1024**3)
    job_seconds: float = 12 * 3600

    census_url: str = "https://www2.census.gov"
    census_api_url: str = "https://api.census.gov"
    census_geocoder_url: str = "https://geocoding.geo.census.gov"
    census_key: SecretStr | None = None


@cache
def settings() -> Settings:
    return Settings()
