"""The base of everything that a saved analysis holds."""

from typing import Any, Self

from pydantic import BaseModel, ConfigDict, ValidationError

from shapley_core.errors import ChoiceError


class Record(BaseModel):
    """An immutable, validated value that can be written as JSON."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    @classmethod
    def build(cls, **fields: Any) -> Self:
        """Make a record from a user's input, with a plain refusal where it is not valid."""
        try:
            return cls(**fields)
        except ValidationError as error:
            first = error.errors()[0]
            where = ".".join(str(part) for part in first["loc"])
            raise ChoiceError(f"The setting “{where}” is not valid. {first['msg']}.") from None

    def with_(self, **changes: Any) -> Self:
        """A copy with some fields changed."""
        return self.build(**(dict(self) | changes))
