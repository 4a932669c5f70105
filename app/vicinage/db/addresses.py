"""Address ranges, kept whole for each layer because they are searched in memory."""

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from vicinage.db.base import COMPRESSED, Base
from vicinage.db.geographies import Layer


class AddressRanges(Base):
    __tablename__ = "address_ranges"

    layer_id: Mapped[int] = mapped_column(
        ForeignKey(Layer.id, ondelete="CASCADE"), primary_key=True
    )
    digest: Mapped[str]
    """Of `ranges`, to tell whether an index built earlier still holds."""
    ranges: Mapped[bytes] = mapped_column(deferred=True, info=COMPRESSED)
    """Parquet, with one row for each side of a street segment."""
